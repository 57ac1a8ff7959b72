const { place } = require("./shop/order");
const { Stock } = require("./shop/stock");

place(new Stock({ tea: 2 }), [{ item: "tea", wanted: 5 }]);
