<?php

namespace Shop;

class Stock
{
    public function __construct(private array $counts)
    {
    }

    public function count(string $item): int
    {
        return $this->counts[$item] ?? 0;
    }

    public function reserve(string $item, int $wanted): int
    {
        $left = $this->count($item);
        if ($wanted > $left) {
            throw new \RangeException("cannot reserve $wanted of $item: only $left left in stock");
        }
        return $left - $wanted;
    }
}
