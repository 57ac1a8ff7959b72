package ledger

func (b *Book) Post() { b.rows++ }
