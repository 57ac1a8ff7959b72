from shop.order import place
from shop.stock import Stock

try:
    place(Stock({"tea": 2}), '[{"item": "tea", "wanted": 5}]')
except ValueError as error:
    raise RuntimeError("the order was refused") from error
