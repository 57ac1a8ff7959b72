package ledger

type Book struct{ rows int }
