package shop;

import java.util.Map;

public class Main {
    public static void main(String[] arguments) {
        try {
            Order.place(new Stock(Map.of("tea", 2)), Map.of("tea", 5));
        } catch (IllegalStateException error) {
            throw new RuntimeException("the order was refused", error);
        }
    }
}
