"""Carts and their totals."""

from shop.money import Money, round_cents

MAX_ITEMS = 50


class Container:
    def size(self):
        return 0

    def describe(self):
        return str(self.size())


class Cart(Container):
    """What a customer is about to buy."""

    def __init__(self):
        self.items = []

    def add(self, price):
        if self.size() < MAX_ITEMS:
            self.items.append(round_cents(price))

    def size(self):
        return len(self.items)

    def total(self) -> Money:
        return Money(round_cents(sum(self.items)) + round_cents(0))


class GiftCart(Cart):
    def total(self) -> Money:
        return super().total()

    def _wrap(self):
        return self.describe()
