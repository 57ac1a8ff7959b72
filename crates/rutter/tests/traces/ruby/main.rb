require_relative "lib/shop/order"
require_relative "lib/shop/stock"

Shop.place(Shop::Stock.new({ "tea" => 2 }), { "tea" => 5 })
