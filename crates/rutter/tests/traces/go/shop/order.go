package shop

import "sync"

func Place(stock *Stock, item string, wanted int) {
	var once sync.Once
	once.Do(func() { stock.Reserve(item, wanted) })
}
