package main

import "example.com/store/shop"

func main() {
	shop.Place(&shop.Stock{Counts: map[string]int{"tea": 2}}, "tea", 5)
}
