<?php

namespace Shop;

class Order
{
    public static function place(Stock $stock, array $lines): array
    {
        return array_map(fn ($item) => $stock->reserve($item, $lines[$item]), array_keys($lines));
    }
}
