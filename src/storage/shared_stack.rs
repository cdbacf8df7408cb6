//! A stack whose snapshots share all but its top with it.
//!
//! The free ids and the order of the tables are state, and as long as the world's past has made them. Shared, they cost
//! a snapshot one pointer for each block.

use std::iter::Rev;
use std::ops::Index;
use std::sync::Arc;
use std::vec::Drain;

const BLOCK: usize = 1024;

/// Exactly [`BLOCK`] items, which are written only while nothing else holds them.
type Block<T> = Arc<[T]>;

pub(super) struct SharedStack<T> {
    items: SavedStack<T>,
    /// Blocks that nothing else holds, kept so that a steady world allocates none.
    spare: Vec<Block<T>>,
}

pub struct SavedStack<T> {
    blocks: Vec<Block<T>>,
    /// Up to two blocks' worth, so that pushing and popping at a boundary does not copy a block each time.
    top: Vec<T>,
}

impl<T: Copy + PartialEq> SharedStack<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// From the bottom up.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> {
        self.items.blocks.iter().flat_map(|block| &**block).chain(&self.items.top).copied()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.items.top.len() == 2 * BLOCK {
            self.spill();
        }
        self.items.top.push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.top.pop().or_else(|| {
            self.refill();
            self.items.top.pop()
        })
    }

    /// Pops at most `count` items, and at least one if there is any.
    #[inline]
    pub fn pop_some(&mut self, count: usize) -> Rev<Drain<'_, T>> {
        if self.items.top.is_empty() {
            self.refill();
        }
        let top = &mut self.items.top;
        top.drain(top.len().saturating_sub(count)..).rev()
    }

    #[inline]
    pub fn swap_remove(&mut self, position: usize) {
        let last = self.pop().expect("the position is in the stack");
        let SavedStack { blocks, top } = &mut self.items;
        match position.checked_sub(blocks.len() * BLOCK) {
            Some(position) => top.get_mut(position).into_iter().for_each(|item| *item = last),
            None => {
                let block = &mut blocks[position / BLOCK];
                if Arc::strong_count(block) > 1 {
                    *block = block_of(block, &mut self.spare);
                }
                Arc::make_mut(block)[position % BLOCK] = last;
            }
        }
    }

    /// For any other change. It takes time in proportion to the length, and nothing stays shared.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Vec<T>)) {
        let mut items = Vec::from_iter(self.iter());
        edit(&mut items);
        self.items.copy_from(&SavedStack::default(), &mut self.spare);
        items.into_iter().for_each(|item| self.push(item));
    }

    pub fn shrink_to_fit(&mut self) {
        self.items.blocks.shrink_to_fit();
        self.items.top.shrink_to_fit();
        self.spare = Vec::new();
    }

    /// How many items at the bottom are those of `saved`.
    pub fn common_len(&self, saved: &SavedStack<T>) -> usize {
        let shared = self.items.blocks.iter().zip(&saved.blocks).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        let rest = self.items.iter_from(shared * BLOCK).zip(saved.iter_from(shared * BLOCK));
        shared * BLOCK + rest.take_while(|(ours, theirs)| ours == theirs).count()
    }

    pub fn save(&mut self, saved: &mut SavedStack<T>) {
        // As much room as this has, so that the copy grows only when this does.
        saved.top.reserve_exact(self.items.top.capacity().saturating_sub(saved.top.len()));
        saved.copy_from(&self.items, &mut self.spare);
    }

    #[cfg(feature = "serde")]
    pub fn into_saved(self) -> SavedStack<T> {
        self.items
    }

    pub fn restore(&mut self, saved: &SavedStack<T>) {
        self.items.copy_from(saved, &mut self.spare);
    }

    #[cold]
    fn spill(&mut self) {
        let SavedStack { blocks, top } = &mut self.items;
        blocks.push(block_of(&top[..BLOCK], &mut self.spare));
        top.drain(..BLOCK);
        // So that popping allocates nothing.
        self.spare.reserve(blocks.len());
    }

    #[cold]
    fn refill(&mut self) {
        if let Some(block) = self.items.blocks.pop() {
            self.items.top.extend_from_slice(&block);
            recycle(block, &mut self.spare);
        }
    }
}

impl<T: Copy> SavedStack<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.blocks.len() * BLOCK + self.top.len()
    }

    /// The items from `first` up.
    pub fn iter_from(&self, first: usize) -> impl Iterator<Item = T> {
        let passed = self.blocks.len().min(first / BLOCK);
        let slices = self.blocks[passed..].iter().map(|block| &**block).chain([&*self.top]);
        slices.flatten().skip(first - passed * BLOCK).copied()
    }

    fn copy_from(&mut self, source: &Self, spare: &mut Vec<Block<T>>) {
        self.blocks.drain(source.blocks.len().min(self.blocks.len())..).for_each(|block| recycle(block, spare));
        for (ours, theirs) in self.blocks.iter_mut().zip(&source.blocks) {
            if !Arc::ptr_eq(ours, theirs) {
                recycle(std::mem::replace(ours, Arc::clone(theirs)), spare);
            }
        }
        self.blocks.extend_from_slice(&source.blocks[self.blocks.len()..]);
        self.top.clone_from(&source.top);
    }
}

fn block_of<T: Copy>(items: &[T], spare: &mut Vec<Block<T>>) -> Block<T> {
    let Some(mut block) = spare.pop() else { return items.into() };
    Arc::make_mut(&mut block).copy_from_slice(items);
    block
}

fn recycle<T>(block: Block<T>, spare: &mut Vec<Block<T>>) {
    if Arc::strong_count(&block) == 1 {
        spare.push(block);
    }
}

impl<T> Index<usize> for SharedStack<T> {
    type Output = T;

    #[inline]
    fn index(&self, position: usize) -> &T {
        let SavedStack { blocks, top } = &self.items;
        match blocks.get(position / BLOCK) {
            Some(block) => &block[position % BLOCK],
            None => &top[position - blocks.len() * BLOCK],
        }
    }
}

impl<T> Default for SharedStack<T> {
    fn default() -> Self {
        Self { items: SavedStack::default(), spare: Vec::new() }
    }
}

impl<T> Default for SavedStack<T> {
    fn default() -> Self {
        Self { blocks: Vec::new(), top: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::values::Random;

    #[test]
    fn it_and_its_copies_agree_with_plain_vectors() {
        let (mut stack, mut model) = (SharedStack::default(), Vec::new());
        let mut copies: [(SavedStack<u64>, Vec<u64>); 3] = Default::default();
        let mut rng = Random::new(1).rng();
        for _ in 0..600 {
            let (count, (copy, copy_model)) = (rng.range(0..3 * BLOCK), &mut copies[rng.range(0..3_usize)]);
            match rng.range(0..7) {
                0 | 1 => (0..count).map(|_| rng.bits()).for_each(|item| _ = (stack.push(item), model.push(item))),
                2 => (0..count).for_each(|_| assert_eq!(stack.pop(), model.pop())),
                3 => stack.pop_some(count).for_each(|item| assert_eq!(Some(item), model.pop())),
                4 => {
                    for _ in 0..model.len().min(count / 100) {
                        let position = rng.range(0..model.len());
                        assert_eq!(stack[position], model.swap_remove(position));
                        stack.swap_remove(position);
                    }
                }
                5 => _ = (stack.save(copy), copy_model.clone_from(&model)),
                _ => _ = (stack.restore(copy), model.clone_from(copy_model)),
            }
            assert!(stack.len() == model.len() && stack.iter().eq(model.iter().copied()));
            assert!(copy.iter_from(count).eq(copy_model.iter().skip(count).copied()));
            assert_eq!(stack.common_len(copy), model.iter().zip(&*copy_model).take_while(|(a, b)| a == b).count());
        }
    }
}
