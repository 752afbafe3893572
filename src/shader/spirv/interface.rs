//! Connects OpenGL's loose inputs and outputs to the runtime: they become private variables,
//! which are filled before the learner's `main` and read after it.

use std::collections::HashSet;

use rspirv::{
    dr::Operand,
    spirv::{Op, StorageClass, Word},
};

use super::{
    code::Code,
    module::{Module, ids, opcode},
};
use crate::{
    diagnostic::Diagnostic,
    glsl::literal::{Scalar, Shape},
    shader::{Compiled, Input, PREFIX, inputs, limits},
};

const VEC4: Option<(Scalar, usize)> = Some((Scalar::Float, 4));

/// The global variables that the code uses, each with the storage class that it had.
pub type Variables = Vec<(Word, StorageClass)>;

pub fn make_private(module: &mut Module) -> Variables {
    let used: HashSet<_> = module.instructions().flat_map(ids).collect();
    let mut variables = Vec::new();
    for global in &mut module.globals {
        let variable = global.result_id.filter(|result| opcode(global) == Op::Variable && used.contains(result));
        if let Some(Operand::StorageClass(class)) = global.operands.first_mut()
            && *class != StorageClass::Function
        {
            variables.extend(variable.map(|variable| (variable, *class)));
            *class = StorageClass::Private;
        }
    }
    variables
}

fn output(module: &Module, variables: &Variables) -> Option<Word> {
    let is_color = |&&(variable, class): &&(Word, StorageClass)| {
        class == StorageClass::Output
            && !module.later_outputs.contains(&variable)
            && !module.name(variable).starts_with("gl_FragDepth")
    };
    variables.iter().find(is_color).map(|found| found.0)
}

/// What the learner calls the colour, if the shader sets it. Ask before any pass adds uses of its own.
pub fn color_name(module: &Module, variables: &Variables) -> Option<String> {
    let output = output(module, variables)?;
    // Shadertoy's colour is the first parameter of `mainImage`.
    let is_image = |function: &&rspirv::dr::Function| {
        function
            .def_id()
            .is_some_and(|id| ["mainImage(", "mainCubemap("].iter().any(|start| module.name(id).starts_with(start)))
    };
    let parameter = module.functions.iter().find(is_image).and_then(|function| function.parameters.first()?.result_id);
    let named = parameter.filter(|_| inputs::is_ours(module.name(output))).unwrap_or(output);
    let may_be_set =
        |variable| module.instructions().any(|found| opcode(found) != Op::Load && ids(found).any(|id| id == variable));
    (may_be_set(output) && may_be_set(named)).then(|| module.name(named).into())
}

/// The variables in which a watching shader keeps its value and that value's width.
fn watched(module: &Module, variables: &Variables) -> Option<[Word; 2]> {
    let named = |name: &str| {
        variables.iter().map(|found| found.0).find(|&found| module.name(found) == format!("{PREFIX}{name}"))
    };
    Some([named("value")?, named("width")?])
}

fn report_watched(code: &mut Code, watched: Option<[Word; 2]>) {
    if let Some(variables) = watched {
        let arguments = variables.map(|variable| code.load(variable));
        code.call("set_watched", None, &arguments);
    }
}

/// Makes each `discard` set a flag and return, since a pixel that is really discarded can report nothing.
/// Returns whether there was one.
pub fn lower_discards(module: &mut Module, variables: &Variables) -> bool {
    let (watched, discards) =
        (watched(module, variables), module.instructions().any(|found| opcode(found) == Op::Kill));
    module.each_function(|module, function| {
        for block in &mut function.blocks {
            if block.instructions.pop_if(|end| opcode(end) == Op::Kill).is_some() {
                block.instructions.extend(module.code(|code| {
                    report_watched(code, watched);
                    code.call("discard_pixel", None, &[]);
                    code.return_zero(function.def.as_ref());
                }));
            }
        }
    });
    discards
}

/// Adds the function that the runtime's entry point calls, and returns it.
pub fn connect(module: &mut Module, variables: &Variables, compiled: &mut Compiled) -> Result<Word, Diagnostic> {
    let has_loops = !compiled.loops.is_empty();
    let (output, watched) = (output(module, variables), watched(module, variables));
    let learner = module.add_function(|code| {
        for &(variable, class) in variables {
            feed(code, variable, class, &mut compiled.inputs);
        }
        if has_loops {
            code.call("loops_begin", None, &[]);
        }
        code.call_own(code.module.main);
        if let Some(output) = output {
            let color = color_of(code, output);
            code.call("set_color", None, &[color]);
        }
        report_watched(code, watched);
        if has_loops {
            code.call("loops_end", None, &[]);
        }
    });
    if compiled.inputs.len() > limits::UNIFORMS {
        return Err(limits::too_large(format!("it reads more than {} uniforms and sliders", limits::UNIFORMS)));
    }
    Ok(learner)
}

fn feed(code: &mut Code, variable: Word, class: StorageClass, inputs: &mut Vec<Input>) {
    let (name, ty) = (code.module.name(variable).to_owned(), code.module.pointee(variable).unwrap_or(0));
    let shape = code.module.shape(ty);
    let lower = name.to_lowercase();
    let is_uv = shape.is_some_and(|shape| shape.width == 2) || lower.ends_with("uv") || lower.contains("texcoord");
    let has_own_value = code.module.definition(variable).is_some_and(|found| found.operands.len() > 1);
    let source = match (class, shape) {
        (StorageClass::Private | StorageClass::Output, _) => return,
        // Desktop GLSL lets a uniform state its own value.
        _ if has_own_value => return,
        // The fourth number of the pixel's place is 1, which is also "true".
        _ if name == "gl_FrontFacing" || name == "gl_FragCoord" => code.call("frag_coord", VEC4, &[]),
        _ if name == "gl_DepthRange" => {
            let range = [0.0_f32, 1.0, 1.0].map(|value| code.module.number(Scalar::Float, value.to_bits()));
            let range = code.value(Op::CompositeConstruct, ty, &range);
            return code.statement(Op::Store, &[variable, range]);
        }
        _ if name.starts_with("gl_") && name != "gl_TexCoord" => return,
        (StorageClass::Input, Some(_)) if is_uv => code.call("uv", VEC4, &[]),
        _ if inputs::CHANNEL_ARRAYS.iter().any(|known| known.0 == name)
            && let Some((element, count)) = code.module.elements(ty).filter(|_| shape.is_none()) =>
        {
            let part = |index: usize| {
                let source = read_input(code, format!("{name}[{index}]"), code.module.shape(element), inputs);
                converted(code, source, element)
            };
            let parts = Vec::from_iter((0..count).map(part));
            let array = code.value(Op::CompositeConstruct, ty, &parts);
            return code.statement(Op::Store, &[variable, array]);
        }
        (StorageClass::Input, _) | (_, None) => return inputs.push(Input { name, shape: None }),
        _ => read_input(code, name, shape, inputs),
    };
    let value = converted(code, source, ty);
    code.statement(Op::Store, &[variable, value]);
}

fn read_input(code: &mut Code, name: String, shape: Option<Shape>, inputs: &mut Vec<Input>) -> Word {
    let index = code.module.index(inputs.len());
    inputs.push(Input { name, shape });
    code.call("input", VEC4, &[index])
}

/// The first of four floats, as a value of this type.
fn converted(code: &mut Code, source: Word, ty: Word) -> Word {
    let Some(Shape { scalar, width }) = code.module.shape(ty) else { return code.module.zero(ty) };
    let (element, zero) = (code.module.shaped(scalar, 1), code.module.number(Scalar::Float, 0));
    let numbers = code.scalars(source);
    let convert = |&(number, _): &(Word, Scalar)| match scalar {
        Scalar::Float => number,
        Scalar::Int => code.value(Op::ConvertFToS, element, &[number]),
        Scalar::Uint => code.value(Op::ConvertFToU, element, &[number]),
        Scalar::Bool => code.value(Op::FOrdNotEqual, element, &[number, zero]),
    };
    let parts: Vec<_> = numbers[..width].iter().map(convert).collect();
    if width == 1 { parts[0] } else { code.value(Op::CompositeConstruct, ty, &parts) }
}

/// The output as a `vec4`, whether it is that, a shorter vector, or the array `gl_FragData`.
fn color_of(code: &mut Code, output: Word) -> Word {
    let value = code.load(output);
    let floats: Vec<_> =
        code.scalars(value).iter().filter(|found| found.1 == Scalar::Float).map(|found| found.0).collect();
    let zero = code.module.number(Scalar::Float, 0);
    code.four(Scalar::Float, &floats, zero)
}
