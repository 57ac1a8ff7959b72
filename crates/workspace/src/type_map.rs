//! Where features keep what outlives a call.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use rutter_repo::lock;

/// One value of each type, made on first use and dropped with its owner: a store, a model, a cache.
#[derive(Default)]
pub struct TypeMap(Mutex<Vec<(TypeId, Arc<Slot>)>>);

type Slot = Mutex<Option<Arc<dyn Any + Send + Sync>>>;

impl TypeMap {
    pub fn get<T: Any + Send + Sync + Default>(&self) -> Arc<T> {
        self.get_or_make(T::default)
    }

    /// `make` may ask for values of other types.
    pub fn get_or_make<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let slot = {
            let mut slots = lock(&self.0);
            let at = slots.iter().position(|(id, _)| *id == TypeId::of::<T>()).unwrap_or_else(|| {
                slots.push((TypeId::of::<T>(), Arc::default()));
                slots.len() - 1
            });
            slots[at].1.clone()
        };
        let mut slot = lock(&slot);
        if let Some(Ok(value)) = slot.clone().map(Arc::downcast) {
            return value;
        }
        let value = Arc::new(make());
        *slot = Some(value.clone());
        value
    }

    pub(crate) fn clear(&self) {
        let slots = std::mem::take(&mut *lock(&self.0));
        drop(slots);
    }
}
