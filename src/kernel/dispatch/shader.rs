//! Writes the entry point that loads a row, calls some kernels on it, and stores what they have changed.
//!
//! Its uniform words are a 0 that the driver cannot see, the number of rows, the first word of each lane, and then the
//! shared words of each kernel.

use std::fmt::{self, Write};

use super::kernel::{Kernel, LanePlace};
use super::search::Search;
use crate::kernel::device::{Chunk, GROUP_ROWS, LaneKey, Recorder};
use crate::kernel::grid::Grid;
use crate::kernel::ops::{self, Precision};

/// The most that the kernels of one shader can read together. The rest of the uniform is for the lanes.
pub const MAX_SHARED_WORDS: usize = Recorder::MAX_UNIFORM_WORDS * 3 / 4;

/// The words of the uniform that come before those of the lanes.
const HEADER_WORDS: usize = 2;

/// The first binding of a grid. The uniform and the lanes come before those, and the word for faults after.
fn grid_binding(grid: usize) -> u32 {
    2 + grid as u32 * (1 + Grid::SEARCH_BUFFERS)
}

pub struct FusedShader {
    pub wgsl: String,
    lanes: Vec<LaneKey>,
    /// Whether it binds the word for faults.
    pub can_fault: bool,
}

/// A fault as a shader reports it. The greatest wins, which is that of the kernel that was added first.
pub struct Raised {
    pub kernel: u16,
    pub code: u32,
}

impl Raised {
    fn tag(kernel: u16) -> u32 {
        u32::from(!kernel) << 16
    }

    pub fn from_word(word: u32) -> Self {
        Self { kernel: !(word >> 16) as u16, code: word & 0xffff }
    }
}

/// One word of a row, which is loaded once and stored at most once.
struct Word {
    lane: LaneKey,
    index: usize,
    is_written: bool,
}

impl FusedShader {
    /// `chunk` says how many words a row has in each lane, which is the same in every table.
    pub fn new(kernels: &[&Kernel], chunk: &Chunk, precision: Precision, device: wgpu::DeviceType) -> Self {
        let checks_loops = device == wgpu::DeviceType::Cpu;
        let mut entry = EntryPoint { kernels, chunk, checks_loops, lanes: Vec::new(), words: Vec::new() };
        kernels.iter().for_each(|kernel| entry.add(kernel));
        let mut wgsl = ops::link(&entry.to_string(), precision);
        let can_fault = wgsl.contains("raise(");
        if can_fault {
            _ = write!(wgsl, "@group(0) @binding({})", grid_binding(entry.searches().count()));
            wgsl += "var<storage, read_write> faults: atomic<u32>;\n\
                     fn raise(code: u32) { if !has_raised { atomicMax(&faults, fault_tag | code); } has_raised = true; }\n";
        }
        Self { wgsl, lanes: entry.lanes, can_fault }
    }

    /// The uniform words that come before the shared ones.
    pub fn header(&self, chunk: &Chunk) -> impl Iterator<Item = u32> {
        [0, chunk.rows.len() as u32].into_iter().chain(self.lanes.iter().map(|&lane| (chunk.offset(lane) / 4) as u32))
    }
}

struct EntryPoint<'a> {
    kernels: &'a [&'a Kernel],
    chunk: &'a Chunk,
    /// A software adapter may cut loops short without a word.
    checks_loops: bool,
    lanes: Vec<LaneKey>,
    /// The shader calls each `w` and its position here.
    words: Vec<Word>,
}

impl EntryPoint<'_> {
    fn add(&mut self, kernel: &Kernel) {
        let entity = (0..2).filter(|_| kernel.program.uses_entity).map(|index| (LaneKey::Entities, index, false));
        let cells = kernel.places.iter().flatten().map(|place| (place.lane, place.offset / 4, place.is_written));
        let subtotals =
            kernel.subtotals.iter().flat_map(|of| (0..of.value.words()).map(|index| (of.lane, index, true)));
        for (lane, index, is_written) in entity.chain(cells).chain(subtotals) {
            if !self.lanes.contains(&lane) {
                self.lanes.push(lane);
            }
            match self.find(lane, index) {
                Some(known) => self.words[known].is_written |= is_written,
                None => self.words.push(Word { lane, index, is_written }),
            }
        }
    }

    fn find(&self, lane: LaneKey, index: usize) -> Option<usize> {
        self.words.iter().position(|word| (word.lane, word.index) == (lane, index))
    }

    fn variable(&self, lane: LaneKey, index: usize) -> String {
        format!("w{}", self.find(lane, index).expect("every word has been added"))
    }

    fn address(&self, Word { lane, index, .. }: &Word) -> String {
        let start = HEADER_WORDS + self.lanes.iter().take_while(|&known| known != lane).count();
        format!("lanes[shared_word({start}u) + row * {}u + {index}u]", self.chunk.stride(*lane) / 4)
    }

    /// Only a kernel that is alone has any.
    fn searches(&self) -> impl Iterator<Item = &Search> {
        self.kernels.iter().flat_map(|kernel| &kernel.searches)
    }

    /// Writes the searches, and `row_of` an invocation, which one of their grids may decide.
    fn write_searches(&self, out: &mut impl Write) -> fmt::Result {
        let (mut choose, mut enter) = (String::new(), String::new());
        for (grid, search) in self.searches().enumerate() {
            let prefix = format!("stoa_grid{grid}");
            out.write_str(&search.format.search_shader(&prefix, grid_binding(grid)))?;
            writeln!(choose, "    row = {prefix}_row(row);")?;
            writeln!(enter, "    {prefix}_enter(row);")?;
        }
        writeln!(
            out,
            "fn row_of(invocation: u32) -> u32 {{\n    var row = invocation;\n{choose}{enter}    return row;\n}}"
        )
    }

    /// Calls the function `kernel{member}`, whose shared words start at `base`.
    fn write_call(&self, out: &mut impl Write, member: usize, base: usize) -> fmt::Result {
        let kernel = self.kernels[member];
        let mut arguments = match kernel.program.uses_entity {
            true => format!("vec2({}, {})", self.variable(LaneKey::Entities, 0), self.variable(LaneKey::Entities, 1)),
            false => "vec2(0u)".into(),
        };
        let mut put_back = String::new();
        writeln!(out, "    {{\n        fault_tag = {}u;", Raised::tag(kernel.id))?;
        for subtotals in &kernel.subtotals {
            for (index, bits) in subtotals.identity.iter().enumerate() {
                writeln!(out, "        {} = {bits}u | opaque_zero();", self.variable(subtotals.lane, index))?;
            }
        }
        for (cell, place) in kernel.places.iter().enumerate() {
            let &Some(LanePlace { lane, offset, size, is_written }) = place else {
                writeln!(out, "        var c{cell} = 0u;")?;
                write!(arguments, ", &c{cell}")?;
                continue;
            };
            let (word, bits) = (self.variable(lane, offset / 4), format!("{}u, {}u", offset % 4 * 8, size * 8));
            let lent = if is_written { "&" } else { "" };
            if let LaneKey::Changes(_) = lane {
                writeln!(out, "        {word} = 0u;")?;
            }
            if size == 4 {
                write!(arguments, ", {lent}{word}")?;
                continue;
            }
            writeln!(out, "        var c{cell} = extractBits({word}, {bits});")?;
            write!(arguments, ", {lent}c{cell}")?;
            if is_written {
                writeln!(put_back, "        {word} = insertBits({word}, c{cell}, {bits});")?;
            }
        }
        writeln!(out, "        kernel{member}({base}u, {arguments});")?;
        if self.checks_loops && kernel.program.has_loop {
            writeln!(out, "        op_check_loops();")?;
        }
        writeln!(out, "{put_back}    }}")
    }
}

impl fmt::Display for EntryPoint<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut base = HEADER_WORDS + self.lanes.len();
        let shared_words = self.kernels.iter().map(|kernel| kernel.program.shared_words).sum::<usize>();
        writeln!(out, "const UNIFORM_VECTORS = {};", (base + shared_words).div_ceil(4))?;
        writeln!(out, "const GROUP_ROWS = {GROUP_ROWS};")?;
        out.write_str(include_str!("prelude.wgsl"))?;
        self.write_searches(out)?;
        for (member, kernel) in self.kernels.iter().enumerate() {
            writeln!(out, "{}", kernel.program.wgsl(&format!("kernel{member}")))?;
        }

        writeln!(out, "fn run_row(row: u32) {{")?;
        for (position, word) in self.words.iter().enumerate() {
            writeln!(out, "    let old{position} = {};\n    var w{position} = old{position};", self.address(word))?;
        }
        for (member, kernel) in self.kernels.iter().enumerate() {
            self.write_call(out, member, base)?;
            base += kernel.program.shared_words;
        }
        // Memory is the bottleneck, and much that may change seldom does.
        for (position, word) in self.words.iter().enumerate().filter(|(_, word)| word.is_written) {
            writeln!(out, "    if w{position} != old{position} {{ {} = w{position}; }}", self.address(word))?;
        }
        writeln!(out, "}}")
    }
}
