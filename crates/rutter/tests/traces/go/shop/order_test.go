package shop

import "testing"

func TestLargeOrder(t *testing.T) {
	Place(&Stock{Counts: map[string]int{"tea": 2}}, "tea", 5)
}
