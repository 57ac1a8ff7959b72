package shop;

import java.util.Map;

class Stock {
    private final Map<String, Integer> counts;

    Stock(Map<String, Integer> counts) {
        this.counts = counts;
    }

    int count(String item) {
        return counts.getOrDefault(item, 0);
    }

    int reserve(String item, int wanted) {
        int left = count(item);
        if (wanted > left) {
            throw new IllegalStateException("cannot reserve " + wanted + " of " + item + ": only " + left + " left in stock");
        }
        return left - wanted;
    }
}
