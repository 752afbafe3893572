//! Records each assignment, argument and returned value, and which blocks ran.

use std::collections::HashSet;

use rspirv::{
    dr::{Function, Instruction},
    spirv::{Op, Word},
};

use super::{
    code::Code,
    flow::{Roots, loops, prepend},
    module::{Module, id, ids, literal, opcode, stated_line},
    samplers,
};
use crate::{
    glsl::literal::Scalar,
    project::Dimension,
    shader::{Event, Region, Role, Site, inputs, limits},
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
    sites: Vec<Site>,
    regions: Vec<Region>,
    /// Lines past this one were added around the learner's text.
    last_line: usize,
}

pub fn add(module: &mut Module, last_line: usize) -> (Vec<Site>, Vec<Region>) {
    let mut tracer = Tracer { sites: Vec::new(), regions: Vec::new(), last_line };
    module.each_function(|module, function| tracer.function(module, function));
    (tracer.sites, tracer.regions)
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
            let mut lines = Vec::new();
            block.instructions = module.code(|code| {
                for (at, instruction) in old.iter().enumerate() {
                    line = stated_line(instruction).unwrap_or(line);
                    if !matches!(opcode(instruction), Op::Line | Op::Branch | Op::Variable | Op::Unreachable)
                        && seen.insert(line)
                    {
                        lines.push(line);
                    }
                    if opcode(instruction) == Op::ReturnValue {
                        self.value(code, place, line, Role::Returned, "return".into(), id(instruction, 0));
                    }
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
                        self.value(code, place, line, Role::Assigned, name, from);
                    }
                }
            });
            let starts_pass = pass_starts.contains(&index);
            let opening = module.code(|code| {
                if starts_pass || !lines.is_empty() {
                    let line = lines.first().copied().unwrap_or(0);
                    self.record(code, place, line, Event::Ran { lines, starts_pass }, &[]);
                }
                for &parameter in parameters.iter().filter(|_| index == 0) {
                    let name = code.module.name(parameter).to_owned();
                    self.value(code, place, header_line, Role::Argument, name, parameter);
                }
            });
            prepend(block, opening);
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
    fn value(&mut self, code: &mut Code, place: TraceLocation, line: usize, role: Role, name: String, value: Word) {
        let pointee = code.module.pointee(value);
        let size = code.module.scalar_count(pointee.unwrap_or(code.module.type_of(value)));
        // An array that is only handed on has been recorded where it was set.
        let most = if role == Role::Assigned { limits::TRACED_SCALARS } else { HANDED_SCALARS };
        let is_sampler = code.module.sampler_types.contains_key(&pointee.unwrap_or(code.module.type_of(value)));
        if !(1..=self.last_line).contains(&line) || size > most || is_sampler {
            return;
        }
        let value = if pointee.is_some() { code.load(value) } else { value };
        let scalars = code.scalars(value);
        self.numbers(code, place, line, role, name, scalars);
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
            let scalars = values.into_iter().flat_map(|value| code.scalars(value)).collect();
            self.numbers(code, place, line, Role::Read { offset }, String::new(), scalars);
        }
    }

    fn numbers(
        &mut self,
        code: &mut Code,
        place: TraceLocation,
        line: usize,
        role: Role,
        name: String,
        scalars: Vec<(Word, Scalar)>,
    ) {
        let uint = code.module.shaped(Scalar::Uint, 1);
        let as_bits = |&(number, scalar): &(Word, Scalar)| match scalar {
            Scalar::Uint => number,
            Scalar::Float | Scalar::Int => code.value(Op::Bitcast, uint, &[number]),
            Scalar::Bool => {
                let (one, zero) = (code.module.index(1), code.module.index(0));
                code.value(Op::Select, uint, &[number, one, zero])
            }
        };
        let bits: Vec<_> = scalars.iter().map(as_bits).collect();
        let scalars = scalars.into_iter().map(|found| found.1).collect();
        self.record(code, place, line, Event::Value { role, name, scalars }, &bits);
    }

    fn record(&mut self, code: &mut Code, place: TraceLocation, line: usize, event: Event, bits: &[Word]) {
        let (site, zero) = (code.module.index(self.sites.len()), code.module.index(0));
        self.sites.push(Site { file: None, line, region: place.region, between_passes: place.between_passes, event });
        for chunk in bits.chunks(4).chain(bits.is_empty().then_some(bits)) {
            let (entry, width) = (code.four(Scalar::Uint, chunk, zero), code.module.index(chunk.len()));
            code.call("record", None, &[site, entry, width]);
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
