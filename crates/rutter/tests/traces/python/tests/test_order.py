from shop.order import place
from shop.stock import Stock


def test_large_order():
    assert place(Stock({"tea": 2}), '[{"item": "tea", "wanted": 5}]')
