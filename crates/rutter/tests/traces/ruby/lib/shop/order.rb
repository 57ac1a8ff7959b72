require "set"

module Shop
  def self.place(stock, lines)
    lines.to_set.each { |item, wanted| stock.reserve(item, wanted) }
  end
end
