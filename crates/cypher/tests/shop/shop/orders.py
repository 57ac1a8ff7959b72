from shop.cart import Cart
from shop.money import round_cents


def checkout(cart: Cart):
    """Takes the money."""
    charge(cart.total())
    return notify(cart)


def charge(amount):
    return retry(round_cents(amount))


def retry(amount):
    return charge(amount) or retry(amount)


def notify(anything):
    return anything.describe()


def main():
    cart = Cart()
    cart.add(3)
    checkout(cart)
    notify(cart)
