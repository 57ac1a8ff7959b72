class Stock:
    def __init__(self, counts):
        self.counts = counts

    def count(self, item):
        return self.counts.get(item, 0)

    def reserve(self, item, wanted):
        left = self.count(item)
        if wanted > left:
            raise ValueError(f"cannot reserve {wanted} of {item}: only {left} left in stock")
        return left - wanted
