//! The small project that the tests of searching share.

use crate::support::Project;

const CART: &str = r#""""The basket that a customer fills."""
from shop.pricing import price_of


class Cart:
    """Holds items until checkout."""

    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)

    def total(self):
        """The sum of all prices."""
        return sum(price_of(item) for item in self.items)


class GiftCart(Cart):
    def total(self):
        return 0
"#;

const PRICING: &str = r#"TAX_RATE = 0.2


def price_of(item):
    return with_tax(item.cost)


# Rounds half up, as the law requires.
def with_tax(amount):
    return round(amount * (1 + TAX_RATE), 2)
"#;

const CHECKOUT: &str = r#"from shop.cart import Cart


def checkout(cart: Cart, card):
    """Charges the customer's card."""
    if not cart.items:
        raise ValueError("Nothing in the cart to pay for")
    return card.charge(cart.total())
"#;

const MAIL: &str = r#"import smtplib


def send_receipt(address):
    """Emails proof of a purchase. 发送收据"""
    smtplib.SMTP().sendmail("shop", address, "thanks")
"#;

const TEST: &str = r#"from shop.cart import Cart


def test_total_of_empty_cart():
    assert Cart().total() == 0
"#;

pub(crate) fn shop() -> Project {
    Project::new(&[
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("shop/pricing.py", PRICING),
        ("shop/checkout.py", CHECKOUT),
        ("shop/mail.py", MAIL),
        ("shop/templates/banner.html", "<h1>Shop</h1>\n<p>Free delivery on Sundays</p>\n"),
        ("tests/test_cart.py", TEST),
        ("README.md", "# Shop\n\nThe cart adds tax to its total.\n"),
    ])
}
