//! The memory of one realm's slots.
//!
//! While enough of the pages are open, they all lie in one array, and finding a slot is one index. Systems that spawn
//! at the same time can leave wide gaps between open pages. Then each further page gets a box of its own, so that the
//! gaps cost no memory, until they have been filled.

use super::{PAGE_SLOTS, Slot};

type PageSlots = [Slot; PAGE_SLOTS];

enum Page {
    Closed,
    Flat,
    Boxed(Box<PageSlots>),
}

#[derive(Default)]
pub(super) struct Pages {
    /// The slots of the first pages, none of which is boxed. Those of a closed page are empty.
    flat: Vec<Slot>,
    pages: Vec<Page>,
    open: usize,
    /// No page from this one on is open.
    end: usize,
    /// Boxes of closed pages, which the next ticks are likely to open again. They may hold anything.
    spare: Vec<Box<PageSlots>>,
}

impl Pages {
    /// How many pages there are, open or closed.
    pub fn len(&self) -> usize {
        self.pages.len()
    }

    pub fn open_count(&self) -> usize {
        self.open
    }

    pub fn is_open(&self, page: usize) -> bool {
        !matches!(self.pages.get(page), None | Some(Page::Closed))
    }

    #[inline(always)]
    pub fn flat(&self) -> &[Slot] {
        &self.flat
    }

    /// On a closed page, this is `None` or an empty slot.
    #[inline(always)]
    pub fn slot(&self, index: usize) -> Option<&Slot> {
        if index < self.flat.len() {
            return Some(&self.flat[index]);
        }
        std::hint::cold_path();
        let Page::Boxed(slots) = self.pages.get(index / PAGE_SLOTS)? else { return None };
        Some(&slots[index % PAGE_SLOTS])
    }

    /// On a closed page, this is `None` or an empty slot, which must stay so.
    #[inline(always)]
    pub fn slot_mut(&mut self, index: usize) -> Option<&mut Slot> {
        if index < self.flat.len() {
            return Some(&mut self.flat[index]);
        }
        std::hint::cold_path();
        let Page::Boxed(slots) = self.pages.get_mut(index / PAGE_SLOTS)? else { return None };
        Some(&mut slots[index % PAGE_SLOTS])
    }

    /// The slots of a page, if it is open.
    pub fn page(&self, page: usize) -> Option<&PageSlots> {
        match self.pages.get(page)? {
            Page::Closed => None,
            Page::Flat => Some(&self.flat.as_chunks().0[page]),
            Page::Boxed(slots) => Some(slots),
        }
    }

    /// Opens a closed page, or one past the last, with no slot in use.
    pub fn open(&mut self, page: usize) {
        if page < self.flat_pages() {
            self.mark_open(page, Page::Flat);
        } else {
            self.write(page, &[Slot::EMPTY; PAGE_SLOTS]);
        }
    }

    /// Gives a page these slots, and opens it if it is closed.
    pub fn write(&mut self, page: usize, slots: &PageSlots) {
        if page < self.flat_pages() {
            self.flat.as_chunks_mut().0[page] = *slots;
            self.mark_open(page, Page::Flat);
        } else if let Some(Page::Boxed(boxed)) = self.pages.get_mut(page) {
            **boxed = *slots;
        } else if let Some(mut boxed) = self.spare.pop() {
            *boxed = *slots;
            self.mark_open(page, Page::Boxed(boxed));
        } else {
            self.mark_open(page, Page::Boxed(Box::new(*slots)));
        }
    }

    /// Closes a page if it is open, and keeps its memory.
    pub fn close(&mut self, page: usize) {
        match std::mem::replace(&mut self.pages[page], Page::Closed) {
            Page::Closed => return,
            Page::Flat => self.flat.as_chunks_mut::<PAGE_SLOTS>().0[page].fill(Slot::EMPTY),
            Page::Boxed(slots) => self.spare.push(slots),
        }
        self.open -= 1;
    }

    /// Adds closed pages, or takes pages off the end.
    pub fn set_len(&mut self, len: usize) {
        (len..self.len()).for_each(|page| self.close(page));
        self.pages.resize_with(len, || Page::Closed);
        self.end = self.end.min(len);
    }

    /// Extends the array over every open page and the first `at_least` pages, unless too much of it would be empty.
    pub fn flatten(&mut self, at_least: usize) {
        let (start, end) = (self.flat_pages(), self.end.max(at_least));
        if end <= start || !self.may_be_flat(end) {
            return;
        }
        self.flat.resize(end * PAGE_SLOTS, Slot::EMPTY);
        for (page, flat) in self.pages.iter_mut().zip(self.flat.as_chunks_mut().0).take(end).skip(start) {
            if let Page::Boxed(slots) = page {
                *flat = **slots;
                *page = Page::Flat;
            }
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.end = self.pages.iter().rposition(|page| !matches!(page, Page::Closed)).map_or(0, |last| last + 1);
        if self.may_be_flat(self.end) {
            self.flat.truncate(self.end * PAGE_SLOTS);
            self.flatten(0);
        } else {
            for (page, slots) in self.pages.iter_mut().zip(self.flat.as_chunks().0) {
                if let Page::Flat = page {
                    *page = Page::Boxed(Box::new(*slots));
                }
            }
            self.flat.clear();
        }
        self.flat.shrink_to_fit();
        self.spare = Vec::new();
    }

    /// Every slot that takes memory.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.flat.iter().chain((self.flat_pages()..self.len()).filter_map(|page| self.page(page)).flatten())
    }

    fn may_be_flat(&self, pages: usize) -> bool {
        const MOST_PAGES_FOR_AN_OPEN_ONE: usize = 4;
        /// Enough for a few dozen systems that each spawn a little. They take 768 KB.
        const FREE_PAGES: usize = 64;
        pages <= self.open * MOST_PAGES_FOR_AN_OPEN_ONE + FREE_PAGES
    }

    fn flat_pages(&self) -> usize {
        self.flat.len() / PAGE_SLOTS
    }

    fn mark_open(&mut self, page: usize, open: Page) {
        self.open += usize::from(!self.is_open(page));
        self.end = self.end.max(page + 1);
        self.set_len(self.len().max(page + 1));
        self.pages[page] = open;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opens a page as a world does, and puts the page's number in its last slot.
    fn open(pages: &mut Pages, page: usize) {
        pages.flatten(page + 1);
        pages.open(page);
        pages.slot_mut(last_slot(page)).unwrap().generation = page as u32 + 1;
    }

    fn last_slot(page: usize) -> usize {
        (page + 1) * PAGE_SLOTS - 1
    }

    #[track_caller]
    fn assert_holds(pages: &Pages, open: impl Iterator<Item = usize>) {
        let open = Vec::from_iter(open);
        assert_eq!(pages.open_count(), open.len());
        assert_eq!(pages.slots().filter(|slot| slot.generation != 0).count(), open.len());
        assert!(open.iter().all(|&page| pages.slot(last_slot(page)).unwrap().generation == page as u32 + 1));
    }

    #[test]
    fn wide_gaps_take_no_memory_and_the_pages_are_flat_once_they_are_filled() {
        let mut pages = Pages::default();
        (0..300).step_by(50).for_each(|page| open(&mut pages, page));
        assert_eq!(pages.flat_pages(), 51);
        assert_holds(&pages, (0..300).step_by(50));

        (0..100).filter(|page| page % 50 != 0).for_each(|page| open(&mut pages, page));
        assert_eq!(pages.flat_pages(), 251);
        assert_holds(&pages, (0..100).chain([100, 150, 200, 250]));
    }

    #[test]
    fn shrinking_keeps_only_what_is_open() {
        for (kept, flat_pages) in [([0, 2], 3), ([0, 99], 0)] {
            let mut pages = Pages::default();
            (0..100).for_each(|page| open(&mut pages, page));
            (0..100).filter(|page| !kept.contains(page)).for_each(|page| pages.close(page));
            assert_holds(&pages, kept.into_iter());
            pages.shrink_to_fit();
            assert_eq!(pages.flat.capacity(), flat_pages * PAGE_SLOTS);
            assert_holds(&pages, kept.into_iter());
        }
    }
}
