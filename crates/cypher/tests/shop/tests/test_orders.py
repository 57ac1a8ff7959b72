from shop.cart import Cart
from shop.orders import checkout


def filled():
    cart = Cart()
    cart.add(1)
    return cart


def test_checkout():
    assert checkout(filled())
