mod order;
mod stock;

fn main() {
    order::place(&stock::Stock(vec![("tea", 2)]), &[("tea", 5)]);
}
