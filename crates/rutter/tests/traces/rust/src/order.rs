use crate::stock::Stock;

pub fn place(stock: &Stock, lines: &[(&str, u32)]) -> u32 {
    lines.iter().map(|&(item, wanted)| stock.reserve(item, wanted)).sum()
}

#[test]
fn large_order() {
    place(&Stock(vec![("tea", 2)]), &[("tea", 5)]);
}
