package shop

import "fmt"

type Stock struct{ Counts map[string]int }

func (s *Stock) Count(item string) int {
	return s.Counts[item]
}

func (s *Stock) Reserve(item string, wanted int) int {
	left := s.Count(item)
	if wanted > left {
		panic(fmt.Sprintf("cannot reserve %d of %s: only %d left in stock", wanted, item, left))
	}
	return left - wanted
}
