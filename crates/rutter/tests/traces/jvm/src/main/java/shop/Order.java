package shop;

import java.util.Map;

class Order {
    static void place(Stock stock, Map<String, Integer> lines) {
        lines.forEach((item, wanted) -> stock.reserve(item, wanted));
    }
}
