pub struct Stock(pub Vec<(&'static str, u32)>);

impl Stock {
    pub fn count(&self, item: &str) -> u32 {
        self.0.iter().find(|line| line.0 == item).map_or(0, |line| line.1)
    }

    pub fn reserve(&self, item: &str, wanted: u32) -> u32 {
        let left = self.count(item);
        if wanted > left {
            panic!("cannot reserve {wanted} of {item}: only {left} left in stock");
        }
        left - wanted
    }
}
