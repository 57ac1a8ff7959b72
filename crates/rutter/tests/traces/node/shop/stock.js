class Stock {
  constructor(counts) {
    this.counts = counts;
  }

  count(item) {
    return this.counts[item] ?? 0;
  }

  reserve(item, wanted) {
    const left = this.count(item);
    if (wanted > left) {
      throw new RangeError(`cannot reserve ${wanted} of ${item}: only ${left} left in stock`);
    }
    return left - wanted;
  }
}

module.exports = { Stock };
