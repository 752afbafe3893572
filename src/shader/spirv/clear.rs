//! Sets large arrays to zero in a loop. naga gives every variable a first value, which a driver turns into one store
//! for each number, and the time that a software driver takes to compile those grows with their square.

use naga::{back::spv, proc, valid};
use rspirv::{
    binary::Assemble,
    dr::{self, Builder, Instruction, Operand},
    spirv::{FunctionControl, LoopControl, Op, Word},
};

use super::{
    flow::prepend,
    module::{Module, id, id_operands, literal, opcode},
};

/// A shader with no variable larger than this is left as naga writes it.
pub const LARGE_ARRAY_SCALARS: u64 = 128;
const ELEMENTS_PER_PASS: u32 = 8;

/// The most loop passes that clearing a variable can take. They count towards the driver's cap.
pub(super) fn passes(module: &Module, variable: Word) -> u64 {
    let scalars = module.pointee(variable).map_or(0, |ty| module.scalar_count(ty));
    if scalars > u64::from(2 * ELEMENTS_PER_PASS) { scalars.div_ceil(ELEMENTS_PER_PASS.into()) } else { 0 }
}

/// An array variable that starts as zero.
struct Array {
    variable: Word,
    pointer_type: Word,
    class: rspirv::spirv::StorageClass,
    element: Word,
    length: u32,
}

/// The module as SPIR-V for Vulkan.
pub fn with_arrays_cleared_in_loops(module: &naga::Module) -> Option<Vec<u32>> {
    let info =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all()).validate(module).ok()?;
    let bounds = proc::BoundsCheckPolicy::Restrict;
    let options = spv::Options {
        flags: spv::WriterFlags::empty(),
        force_loop_bounding: false,
        bounds_check_policies: proc::BoundsCheckPolicies { index: bounds, buffer: bounds, ..Default::default() },
        ..Default::default()
    };
    let written = dr::load_words(spv::write_vec(module, &info, &options, None).ok()?).ok()?;
    let arrays: Vec<_> = written.all_inst_iter().filter_map(|found| zeroed_array(&written, found)).collect();
    let entry = id(written.entry_points.first()?, 1);
    let mut builder = Builder::new_from_module(written);
    for array in arrays {
        let (void, clear) = (builder.type_void(), add_clearing_function(&mut builder, &array).ok()?);
        let call =
            Instruction::new(Op::FunctionCall, Some(void), Some(builder.id()), id_operands(&[clear, array.variable]));
        let module = builder.module_mut();
        let is_it = |found: &Instruction| found.result_id == Some(array.variable);
        module.all_inst_iter_mut().find(|found| is_it(found))?.operands.truncate(1);
        // A global is cleared at the start of the entry point.
        let home = module.functions.iter().position(|function| function.all_inst_iter().any(is_it));
        let home = home.or_else(|| module.functions.iter().position(|function| function.def_id() == Some(entry)))?;
        prepend(module.functions[home].blocks.first_mut()?, vec![call]);
    }
    Some(builder.module().assemble())
}

fn zeroed_array(module: &dr::Module, variable: &Instruction) -> Option<Array> {
    let (Op::Variable, [Operand::StorageClass(class), Operand::IdRef(first_value)]) =
        (opcode(variable), &variable.operands[..])
    else {
        return None;
    };
    let global = |wanted: Word, op: Op| {
        module.types_global_values.iter().find(|found| found.result_id == Some(wanted) && opcode(found) == op)
    };
    let ty = global(global(*first_value, Op::ConstantNull)?.result_type?, Op::TypeArray)?;
    let length = literal(global(id(ty, 1), Op::Constant)?, 0);
    let (variable, pointer_type) = variable.result_id.zip(variable.result_type)?;
    (length > 2 * ELEMENTS_PER_PASS).then_some(Array {
        variable,
        pointer_type,
        class: *class,
        element: id(ty, 0),
        length,
    })
}

/// Each pass clears a few elements. The last ones wrap around to the start.
fn add_clearing_function(builder: &mut Builder, array: &Array) -> Result<Word, dr::Error> {
    let (void, uint, boolean) = (builder.type_void(), builder.type_int(32, 0), builder.type_bool());
    let (ty, pointer) =
        (builder.type_function(void, [array.pointer_type]), builder.type_pointer(None, array.class, array.element));
    let (zero, length) = (builder.constant_null(array.element), builder.constant_bit32(uint, array.length));
    let numbers: Vec<_> = (0..=ELEMENTS_PER_PASS).map(|number| builder.constant_bit32(uint, number)).collect();
    let [header, body, end, next] = std::array::from_fn(|_| builder.id());

    let function = builder.begin_function(void, None, FunctionControl::NONE, ty)?;
    let target = builder.function_parameter(array.pointer_type)?;
    let start = builder.begin_block(None)?;
    builder.branch(header)?;
    builder.begin_block(Some(header))?;
    let first = builder.phi(uint, None, [(numbers[0], start), (next, body)])?;
    let goes_on = builder.u_less_than(boolean, None, first, length)?;
    builder.loop_merge(end, body, LoopControl::DONT_UNROLL, [])?;
    builder.branch_conditional(goes_on, body, end, [])?;
    builder.begin_block(Some(body))?;
    for &offset in &numbers[..ELEMENTS_PER_PASS as usize] {
        let index = builder.i_add(uint, None, first, offset)?;
        let index = builder.u_mod(uint, None, index, length)?;
        let element = builder.access_chain(pointer, None, target, [index])?;
        builder.store(element, zero, None, [])?;
    }
    builder.i_add(uint, Some(next), first, numbers[ELEMENTS_PER_PASS as usize])?;
    builder.branch(header)?;
    builder.begin_block(Some(end))?;
    builder.ret()?;
    builder.end_function()?;
    Ok(function)
}
