//! Records each assignment, argument and returned value, and which blocks ran.

use std::collections::HashSet;

use rspirv::{
    dr::{Function, Instruction},
    spirv::{Op, Word},
};

use super::{
    code::Code,
    flow::{Roots, loops, preamble_length},
    link::RUNTIME,
    module::{Module, id, ids, literal, opcode, stated_line},
    numbering::Numbering,
    samplers,
    segment::SegmentWriter,
};
use crate::{
    project::Dimension,
    shader::{Compiled, Region, Segment, TraceEvent, TraceSite, ValueRole, inputs, limits},
};

/// The largest argument or result that is recorded: a `mat4`.
const HANDED_SCALARS: u64 = 16;

/// Where a site stands, apart from its line.
#[derive(Clone, Copy)]
struct TraceLocation {
    region: usize,
    between_passes: bool,
}

struct Tracer {
    sites: Vec<TraceSite>,
    regions: Vec<Region>,
    segments: Vec<Segment>,
    /// Of the last segment, until that ends.
    writer: Option<SegmentWriter>,
    numbering: Numbering,
    /// Lines past this one were added around the learner's text.
    last_line: usize,
}

/// Fills in the `sites`, `regions` and `segments` of `compiled`.
pub fn add(module: &mut Module, last_line: usize, compiled: &mut Compiled) {
    let (sites, regions, segments, writer, numbering) = Default::default();
    let mut tracer = Tracer { sites, regions, segments, writer, numbering, last_line };
    module.each_function(|module, function| tracer.function(module, function));
    (compiled.sites, compiled.regions, compiled.segments) = (tracer.sites, tracer.regions, tracer.segments);
}

/// The lines of a block's code that are not `seen` yet. `line` is the one in force as the block begins.
fn new_lines(block: &[Instruction], mut line: usize, seen: &mut HashSet<usize>) -> Vec<usize> {
    let new_line = |instruction: &Instruction| {
        line = stated_line(instruction).unwrap_or(line);
        let is_code = !matches!(opcode(instruction), Op::Line | Op::Branch | Op::Variable | Op::Unreachable);
        (is_code && seen.insert(line)).then_some(line)
    };
    block.iter().filter_map(new_line).collect()
}

/// Whether other code of the learner's may run next.
fn ends_segment(instruction: &Instruction) -> bool {
    match opcode(instruction) {
        Op::FunctionCall => id(instruction, 0) >= RUNTIME.bound,
        Op::SelectionMerge | Op::LoopMerge => true,
        op => rspirv::grammar::reflect::is_block_terminator(op),
    }
}

impl Tracer {
    fn function(&mut self, module: &mut Module, function: &mut Function) {
        let header_line = function.def_id().and_then(|id| module.function_lines.get(&id)).copied().unwrap_or(0);
        let (places, pass_starts) = self.add_regions(function, header_line);
        let roots = Roots::of(function);
        // glslang copies each argument into a variable of its own, which is not the learner's.
        let calls = function.all_inst_iter().filter(|found| opcode(found) == Op::FunctionCall);
        let copies: HashSet<_> = calls.flat_map(ids).collect();
        let is_learners = |module: &Module, variable: Word| {
            let name = module.name(variable);
            let is_indexed_copy =
                name == "indexable" && module.pointee(variable).and_then(|ty| module.shape(ty)).is_none();
            !name.is_empty() && !is_indexed_copy && !inputs::is_ours(name) && !copies.contains(&variable)
        };
        let parameters: Vec<_> = function.parameters.iter().filter_map(|found| found.result_id).collect();
        let (mut line, mut seen) = (header_line, HashSet::new());
        for (index, block) in function.blocks.iter_mut().enumerate() {
            let (old, place) = (std::mem::take(&mut block.instructions), places[index]);
            let (lines, starts_pass) = (new_lines(&old, line, &mut seen), pass_starts.contains(&index));
            let (start, mut ran) = (preamble_length(&old), None);
            if starts_pass || !lines.is_empty() {
                ran = Some((lines.first().copied().unwrap_or(0), TraceEvent::Ran { lines, starts_pass }));
            }
            block.instructions = module.code(|code| {
                for (at, instruction) in old.iter().enumerate() {
                    if let Some((first_line, event)) = ran.take_if(|_| at == start) {
                        self.add_site(code, place, first_line, event);
                        for &parameter in parameters.iter().filter(|_| index == 0) {
                            let name = code.module.name(parameter).to_owned();
                            self.value(code, place, header_line, ValueRole::Argument, name, parameter);
                        }
                    }
                    line = stated_line(instruction).unwrap_or(line);
                    if opcode(instruction) == Op::ReturnValue {
                        self.value(code, place, line, ValueRole::Returned, "return".into(), id(instruction, 0));
                    }
                    if ends_segment(instruction) {
                        self.end_segment(code);
                    }
                    self.numbering.observe(code.module, instruction);
                    code.push(instruction.clone());
                    self.read(code, place, line, instruction);
                    let (pointer, variable) = (id(instruction, 0), roots.get(id(instruction, 0)));
                    if opcode(instruction) == Op::Store
                        && is_learners(code.module, variable)
                        && !is_continued(&old, at, &roots)
                    {
                        let size = code.module.pointee(variable).map_or(0, |ty| code.module.scalar_count(ty));
                        let name = code.module.name(variable).to_owned();
                        let (name, from) =
                            if size <= limits::TRACED_SCALARS { (name, variable) } else { (name + "[...]", pointer) };
                        self.value(code, place, line, ValueRole::Assigned, name, from);
                    }
                }
            });
        }
    }

    /// Adds the function and its loops as regions. Returns each block's place, and the blocks that start a pass.
    fn add_regions(&mut self, function: &Function, line: usize) -> (Vec<TraceLocation>, HashSet<usize>) {
        let mut places =
            vec![TraceLocation { region: self.regions.len(), between_passes: false }; function.blocks.len()];
        let mut starts = HashSet::from([0]);
        self.regions.push(Region { line, parent: None });
        for found in loops(function) {
            let region = self.regions.len();
            self.regions.push(Region { line: found.line, parent: Some(places[found.header].region) });
            starts.insert(found.body);
            for (block, place) in places.iter_mut().enumerate().take(found.merge).skip(found.header) {
                *place = TraceLocation { region, between_passes: !(found.body..found.update).contains(&block) };
            }
        }
        (places, starts)
    }

    /// Records a value, or what a pointer points to.
    fn value(
        &mut self,
        code: &mut Code,
        place: TraceLocation,
        line: usize,
        role: ValueRole,
        name: String,
        value: Word,
    ) {
        let pointee = code.module.pointee(value);
        let size = code.module.scalar_count(pointee.unwrap_or(code.module.type_of(value)));
        // An array that is only handed on has been recorded where it was set.
        let most = if role == ValueRole::Assigned { limits::TRACED_SCALARS } else { HANDED_SCALARS };
        let is_sampler = code.module.sampler_types.contains_key(&pointee.unwrap_or(code.module.type_of(value)));
        if !(1..=self.last_line).contains(&line) || size > most || is_sampler {
            return;
        }
        let loaded = pointee.map(|_| code.load(value));
        loaded.inspect(|&loaded| self.numbering.load(code.module, value, loaded));
        self.values(code, place, line, role, name, &[loaded.unwrap_or(value)]);
    }

    /// Records where an instruction read a flat texture, if it did.
    fn read(&mut self, code: &mut Code, place: TraceLocation, line: usize, instruction: &Instruction) {
        let reads =
            matches!(opcode(instruction), Op::ImageFetch | Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod);
        let is_flat =
            || code.module.sampler_types.get(&code.module.type_of(id(instruction, 0))) == Some(&Dimension::Flat);
        if reads && is_flat() {
            let offset = samplers::offset(code.module, instruction).map_or([0; 2], |offset| {
                let part =
                    |index| code.module.definition(offset).and_then(|whole| code.module.constant(id(whole, index)));
                [0, 1].map(|index| part(index).unwrap_or(0).cast_signed())
            });
            let values = [id(instruction, 0), id(instruction, 1), instruction.result_id.unwrap_or(0)];
            self.values(code, place, line, ValueRole::Read { offset }, String::new(), &values);
        }
    }

    fn values(
        &mut self,
        code: &mut Code,
        place: TraceLocation,
        line: usize,
        role: ValueRole,
        name: String,
        values: &[Word],
    ) {
        let numbers: Vec<_> = values.iter().flat_map(|&value| code.scalars(value)).collect();
        let scalars = numbers.iter().map(|&(_, scalar)| scalar).collect();
        self.add_site(code, place, line, TraceEvent::Value { role, name, scalars });
        let origins: Vec<_> = values.iter().flat_map(|&value| self.numbering.origins(code.module, value)).collect();
        let (Some(writer), Some(segment)) = (&mut self.writer, self.segments.last_mut()) else { return };
        for ((number, scalar), origin) in numbers.into_iter().zip(origins) {
            segment.numbers.push(writer.push(code, number, scalar, origin));
        }
    }

    /// Begins a segment if none is open.
    fn add_site(&mut self, code: &mut Code, place: TraceLocation, line: usize, event: TraceEvent) {
        if self.writer.is_none() {
            self.writer = Some(SegmentWriter::begin(code, self.segments.len()));
            self.segments.push(Segment { sites: self.sites.len()..self.sites.len(), numbers: Vec::new(), cells: 0 });
        }
        self.sites.push(TraceSite {
            file: None,
            line,
            region: place.region,
            between_passes: place.between_passes,
            event,
        });
    }

    fn end_segment(&mut self, code: &mut Code) {
        self.numbering.forget_variables();
        if let (Some(writer), Some(segment)) = (self.writer.take(), self.segments.last_mut()) {
            (segment.cells, segment.sites.end) = (writer.end(code), self.sites.len());
        }
    }
}

/// Whether the store at `at` is followed by another part of the same assignment.
/// glslang writes `v.zx = w` as one access, extraction from `w`, and store for each component.
fn is_continued(block: &[Instruction], at: usize, roots: &Roots) -> bool {
    let part = |store: usize| {
        let [_, extraction, store] = block.get(store.checked_sub(2)?..=store)? else { return None };
        let is_part = opcode(store) == Op::Store
            && opcode(extraction) == Op::CompositeExtract
            && extraction.result_id == Some(id(store, 1));
        is_part.then(|| (roots.get(id(store, 0)), id(extraction, 0), literal(extraction, 1)))
    };
    part(at).is_some_and(|(variable, value, component)| part(at + 3) == Some((variable, value, component + 1)))
}
