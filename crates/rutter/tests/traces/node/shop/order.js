function place(stock, lines) {
  return lines.map((line) => stock.reserve(line.item, line.wanted));
}

module.exports = { place };
