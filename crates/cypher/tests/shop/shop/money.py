class Money:
    def __init__(self, cents):
        self.cents = cents

    def get_cents(self):
        return self.cents


def round_cents(amount):
    """To the nearest cent."""
    return round(amount)


def _unused():
    return None
