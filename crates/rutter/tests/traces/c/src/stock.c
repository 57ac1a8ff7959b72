struct stock { int left; };

int count(struct stock *stock) {
    return stock->left;
}

int reserve(struct stock *stock, int wanted) {
    return stock->remaining - wanted;
}
