//! Copies a field out of wider rows, or from row to row, without leaving the GPU.

use std::ops::Range;

use crate::kernel::{Chunk, GROUP_ROWS, Recorder, Unavailable};
use crate::render::fields::DeviceField;
use crate::render::layers::streams::StreamSlice;

const IN_ORDER: &str = "fn rows_of(index: u32) -> vec2u { return vec2u(index); }";
const LISTED: &str = "@group(0) @binding(3) var<storage> moves: array<vec2u>;
fn rows_of(index: u32) -> vec2u { return moves[index]; }";

/// A row of a source, and the row that it goes to.
pub type Move = [u32; 2];

/// One field of some rows on the GPU.
pub struct Source {
    rows: StreamSlice,
    stride: usize,
    /// The field's part of each row.
    bytes: Range<usize>,
}

impl Source {
    /// `rows` are the table's, and must lie in `chunk`.
    pub fn in_chunk(chunk: &Chunk, field: &DeviceField, rows: &Range<usize>) -> Self {
        let stride = chunk.stride(field.lane);
        let byte_of = |row| chunk.offset(field.lane) + (row - chunk.rows.start) as u64 * stride;
        let rows = StreamSlice { buffer: (**chunk.buffer).clone(), bytes: byte_of(rows.start)..byte_of(rows.end) };
        Self { rows, stride: stride as usize, bytes: field.bytes.clone() }
    }

    pub fn in_stream(rows: StreamSlice, width: usize) -> Self {
        Self { rows, stride: width, bytes: 0..width }
    }

    /// Its rows, if they hold nothing else.
    pub fn as_stream(&self) -> Option<StreamSlice> {
        (self.bytes.len() == self.stride).then(|| self.rows.clone())
    }
}

/// Each pipeline is built when it is first needed.
#[derive(Default)]
pub struct Picker {
    in_order: Option<wgpu::ComputePipeline>,
    listed: Option<wgpu::ComputePipeline>,
}

impl Picker {
    /// Copies every row of `source` to the same row of `stream`.
    pub fn copy_all(
        &mut self,
        recorder: &mut Recorder,
        source: &Source,
        stream: &StreamSlice,
    ) -> Result<(), Unavailable> {
        let pipeline = built(&mut self.in_order, IN_ORDER, recorder)?;
        dispatch(recorder, pipeline, source, stream, (source.rows.size() / source.stride as u64) as u32, None);
        Ok(())
    }

    /// Copies the rows that are listed, of which there must be some. It uploads the list.
    pub fn copy_some(
        &mut self,
        recorder: &mut Recorder,
        source: &Source,
        stream: &StreamSlice,
        moves: &[Move],
    ) -> Result<(), Unavailable> {
        let pipeline = built(&mut self.listed, LISTED, recorder)?;
        let list = recorder.buffer("moves", size_of_val(moves) as u64, wgpu::BufferUsages::STORAGE)?;
        recorder.upload(&list, 0, moves.as_flattened());
        dispatch(recorder, pipeline, source, stream, moves.len() as u32, Some(&list));
        Ok(())
    }
}

fn built<'a>(
    pipeline: &'a mut Option<wgpu::ComputePipeline>,
    rows_of: &str,
    recorder: &mut Recorder,
) -> Result<&'a wgpu::ComputePipeline, Unavailable> {
    match pipeline {
        Some(pipeline) => Ok(pipeline),
        None => {
            let wgsl = format!("{}\n{rows_of}\nconst GROUP_ROWS = {GROUP_ROWS}u;", include_str!("pick.wgsl"));
            Ok(pipeline.insert(recorder.compile("pick", &wgsl)?))
        }
    }
}

fn dispatch(
    recorder: &mut Recorder,
    pipeline: &wgpu::ComputePipeline,
    source: &Source,
    stream: &StreamSlice,
    rows: u32,
    moves: Option<&wgpu::Buffer>,
) {
    let job = recorder.uniform(&[rows, source.stride as u32, source.bytes.start as u32, source.bytes.len() as u32]);
    let resources = [job.binding(), source.rows.binding(), stream.binding()];
    let moves = moves.map(wgpu::Buffer::as_entire_binding);
    recorder.dispatch(pipeline, resources.into_iter().chain(moves), rows.div_ceil(GROUP_ROWS));
}
