const test = require("node:test");
const { place } = require("../shop/order");
const { Stock } = require("../shop/stock");

test("a large order", () => {
  place(new Stock({ tea: 2 }), [{ item: "tea", wanted: 5 }]);
});
