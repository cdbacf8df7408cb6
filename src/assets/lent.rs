//! Keeps alive the images that `Assets::get` has lent, since one may be replaced while it is borrowed.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use foldhash::quality::FixedState;

use super::Image;

/// A set that grows through `&self` and never moves a member: a trie on the hash of each image's address.
#[derive(Default)]
pub struct LentImages(OnceLock<Box<(Arc<Image>, [Self; 4])>>);

impl LentImages {
    pub fn lend(&self, image: Arc<Image>) -> &Image {
        let (mut node, mut hash) = (self, FixedState::default().hash_one(Arc::as_ptr(&image)));
        loop {
            let (held, children) = &**node.0.get_or_init(|| Box::new((Arc::clone(&image), Default::default())));
            if Arc::ptr_eq(held, &image) {
                return held;
            }
            (node, hash) = (&children[hash as usize % 4], hash / 4);
        }
    }

    /// Whether it alone holds some image, which has therefore been replaced or freed.
    pub fn holds_garbage(&self) -> bool {
        self.0.get().is_some_and(|node| Arc::strong_count(&node.0) == 1 || node.1.iter().any(Self::holds_garbage))
    }
}
