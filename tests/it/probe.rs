//! `probe` against values worked out by hand. The pixel is 2,1 of an 8x4 canvas, so `U` is (2.5, 1.5).

use proptest::prelude::*;
use serde_json::{Value, json};
use shaderstep::{
    engine::Sketch,
    gpu::{Inputs, Number, Trace},
    shader::limits::TRACE_ENTRIES,
};

use crate::support::{ENGINE, draw, run_on, seeded, toy};

fn trace(text: &str) -> Trace {
    ENGINE.trace(&Sketch::plain(text), [8, 4], &Inputs::default(), [2, 1]).unwrap()
}

/// `wanted` is each assignment as `line:name=numbers`, in the order run.
#[track_caller]
fn assert_assigns(code: &str, wanted: &str) {
    let row = |(line, name, value): (usize, &str, &[Number])| {
        format!("{line}:{name}={}", value.iter().map(Number::to_string).collect::<Vec<_>>().join(","))
    };
    let found: Vec<_> = trace(&toy(code)).assignments().map(row).collect();
    assert_eq!(found, wanted.split_whitespace().collect::<Vec<_>>());
}

#[test]
fn loops_report_each_pass_and_skip_what_continue_and_break_skip() {
    assert_assigns(
        "int sum = 0;\nfor (int i = 0; i < 9; i++) {\nif (i == 1) continue;\nif (i == 3) break;\nsum += i + 5;\n}",
        "1:sum=0 2:i=0 5:sum=5 2:i=1 2:i=2 5:sum=12 2:i=3",
    );
    assert_assigns("int n = 3;\nwhile (n > 1)\nn--;\ndo {\nn *= 3;\n} while (n < 4);", "1:n=3 3:n=2 3:n=1 5:n=3 5:n=9");
}

#[test]
fn branches_not_taken_report_nothing() {
    assert_assigns(
        "int a = 0;\nif (U.x > 3.0) a = 1;\nelse a = 2;\nbool b = U.x > 3.0 && (a = 7) > 0;\nU.y > 1.0 ? a = 4 : a = 5;",
        "1:a=0 3:a=2 4:b=false 5:a=4",
    );
    assert_assigns(
        "int a;\nswitch (int(U.x)) {\ncase 1: a = 1;\ndefault: a = 2;\ncase 3: a = 3; break;\ncase 4: a = 4;\n}",
        "4:a=2 5:a=3",
    );
}

#[test]
fn calls_report_their_own_lines_and_what_they_hand_back() {
    assert_assigns(
        "float twice(float x) {\nfloat y = 2.0 * x;\nif (y < 6.0) return y;\ny = 0.0;\nreturn y;\n}\n---\nfloat a = twice(twice(U.x));",
        "2:y=5.0 2:y=10.0 4:y=0.0 8:a=0.0",
    );
    assert_assigns(
        "void f(inout float a, out vec2 b) {\na += 1.0;\nb = vec2(a, 7.0);\n}\n---\nfloat x = U.x; vec3 v = vec3(0.0);\nf(x, v.zx);",
        "6:x=2.5 6:v=0.0,0.0,0.0 2:a=3.5 3:b=3.5,7.0 7:x=3.5 7:v=7.0,0.0,3.5",
    );
    assert_assigns("O = vec4(1.0);\nif (U.x > 2.0) return;\nO = vec4(0.0);", "1:O=1.0,1.0,1.0,1.0");
}

#[test]
fn a_variable_is_reported_whatever_it_is_called_and_however_it_is_passed() {
    assert_assigns(
        "float f(float param) { param += 1.0; return param; }\n---\nfloat param = U.x;\nfloat indexable = f(param);\nparam = f(indexable);",
        "3:param=2.5 1:param=3.5 4:indexable=3.5 1:param=4.5 5:param=4.5",
    );
    assert_assigns(
        "float f(const in float x, in float y) { return x + y; }\n---\nfloat a = U.x;\nfloat b = f(a, a);\nfloat whole;\nb = modf(a, whole);",
        "3:a=2.5 4:b=5.0 6:whole=2.0 6:b=0.5",
    );
}

#[test]
fn macros_and_long_statements_report_the_line_of_the_assignment() {
    assert_assigns("#define DOUBLE(v) v *= 2.0\n#define K \\\n3.0\n---\nfloat a = K;\nDOUBLE(a);", "5:a=3.0 6:a=6.0");
    assert_assigns(
        "float a = max(\nU.x,\nU.y\n);\na =\na +\n1.0;\nfloat b = 1.0,\nc = 2.0;",
        "1:a=2.5 5:a=3.5 8:b=1.0 9:c=2.0",
    );
    assert_assigns("float a = 1.0; a += U.x; float b; a = b = 4.0;", "1:a=1.0 1:a=3.5 1:b=4.0 1:a=4.0");
    assert_assigns("float g = 0.5;\nconst float k = 2.0;\n---\ng *= k;", "1:g=0.5 4:g=1.0");
}

#[test]
fn part_of_a_variable_reports_the_whole_once() {
    assert_assigns(
        "vec3 v = vec3(1.0);\nv.zx = U;\nv.y = 4.0;\nv[int(U.x)] = 9.0;\nv.xy *= 2.0;\nv.xy = vec2(0.0, 1.0); v.yz = vec2(0.0, 1.0);\nv.x = U.x; v.y = U.y;",
        "1:v=1.0,1.0,1.0 2:v=1.5,1.0,2.5 3:v=1.5,4.0,2.5 4:v=1.5,4.0,9.0 5:v=3.0,8.0,9.0 6:v=0.0,1.0,9.0 6:v=0.0,0.0,1.0
         7:v=2.5,0.0,1.0 7:v=2.5,1.5,1.0",
    );
}

#[test]
fn structs_arrays_and_matrices_are_flat() {
    assert_assigns(
        "struct Hit { vec2 at; int id; bool near; };\n---\nHit h = Hit(U, -3, true);\nh.at.yx = vec2(7.0, 8.0);\nh.near = false;",
        "3:h=2.5,1.5,-3,true 4:h=8.0,7.0,-3,true 5:h=8.0,7.0,-3,false",
    );
    assert_assigns("int a[5] = int[](1, 2, 3, 4, 5);\na[int(U.x)] = 0;", "1:a=1,2,3,4,5 2:a=1,2,0,4,5");
    assert_assigns(
        "mat2 m = mat2(1, 2, 3, 4);\nm[1] = U;\nm = transpose(m);",
        "1:m=1.0,2.0,3.0,4.0 2:m=1.0,2.0,2.5,1.5 3:m=1.0,2.5,2.0,1.5",
    );
    assert_assigns("float big[300];\nbig[7] = U.x;", "2:big[...]=2.5");
}

#[test]
fn numbers_keep_all_their_bits() {
    assert_assigns(
        "int i = -2147483647 - int(U.y);\nuint u = 4294967295u;\nbvec2 b = lessThan(U, vec2(2.0));\nfloat f = -4e37 * U.x;\nf = 16777215.0;",
        "1:i=-2147483648 2:u=4294967295 3:b=false,true 4:f=-1e38 5:f=16777215.0",
    );
}

#[test]
fn derivatives_see_the_true_neighbours() {
    // The pixel's quad has x = 2.5 and 3.5, and y = 0.5 and 1.5.
    assert_assigns(
        "float a = dFdx(U.x * U.x);\nfloat b = dFdy(U.y * U.y);\nfloat c = fwidth(3.0 * U.x - U.y);",
        "1:a=6.0 2:b=2.0 3:c=4.0",
    );
}

#[test]
fn the_final_colour_is_the_pixel_of_the_picture() {
    let text = toy("O = vec4(0.0);\nfor (int i = 0; i < 300; i++) O += vec4(U, dFdx(U.x), 1.0) / 1200.0;");
    let (color, pixel) = (trace(&text).color.unwrap(), draw(&text, [8, 4], 0.0).at(2, 1));
    assert_eq!(pixel, [159, 96, 64]);
    assert_eq!([0, 1, 2].map(|channel| (color[channel] * 255.0).round() as u8), pixel);
}

fn probed(text: &str) -> (Vec<Value>, String) {
    let run = run_on(text, "probe a.frag --at 2,1 --size 8x4 --json");
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    (serde_json::from_str(&run.stdout).unwrap(), run.stderr)
}

#[test]
fn json_spells_what_is_no_number_and_counts_bools() {
    let (rows, _) = probed(
        "void main() {\nfloat z = floor(vUv.x); bool b = z < 1.0;\ngl_FragColor = vec4(sqrt(z - 1.0), 1.0 / z, -1.0 / z, 1.0 / 0.0);\n}",
    );
    let wanted = json!([
        {"line": 2, "name": "z", "value": [0.0]},
        {"line": 2, "name": "b", "value": [1]},
        {"line": 3, "name": "gl_FragColor", "value": ["nan", "inf", "-inf", "inf"]},
    ]);
    assert_eq!(Value::from(rows), wanted);
}

#[test]
fn a_discarded_pixel_reports_what_ran_before() {
    let (rows, note) = probed(&toy("float a = U.x;\nif (a > 2.0) discard;\nO = vec4(1.0);"));
    assert_eq!(rows, [json!({"line": 1, "name": "a", "value": [2.5]})]);
    assert!(note.contains("discards"));
}

#[test]
fn a_long_trace_is_cut_says_so_and_still_ends_with_the_colour() {
    let (rows, note) = probed(&toy("int n = 0;\nfor (int i = 0; i < 24000; i++) n += 1;\nO = vec4(n);"));
    assert!(note.contains(&format!("cut after {TRACE_ENTRIES}")), "{note}");
    assert_eq!(rows[2001], json!({"line": 2, "name": "i", "value": [1000]}));
    assert!(rows.len() < 48_000);
    assert_eq!(rows.last(), Some(&json!({"line": 3, "name": "O", "value": [24000.0, 24000.0, 24000.0, 24000.0]})));
}

proptest! {
    #![proptest_config(seeded(12))]

    /// The trace leaves out numbers that it knows already, so it must notice every way in which one can change.
    #[test]
    fn every_assignment_reports_its_whole_variable(steps in prop::collection::vec((0..7, 0..3_usize, 0..3_usize), 20)) {
        let (mut a, mut b) = ([2.5_f32, 1.5, 7.0], [0.0_f32; 3]);
        let mut code = String::from("float b[3];\nvoid bump() { b[1] += 1.0; }\n---\nvec3 a = vec3(U, 7.0);\n");
        let mut wanted = vec![a];
        for (kind, i, j) in steps {
            let (statement, reported) = match kind {
                0 => (format!("a[{i}] = b[{j}];"), { a[i] = b[j]; a }),
                1 => (format!("b[{i}] = a[{j}];"), { b[i] = a[j]; b }),
                2 => (format!("b[int(U.x) - {i}] = a[{j}] + 1.0;"), { b[2 - i] = a[j] + 1.0; b }),
                3 => ("a = a.zxy;".into(), { a.rotate_right(1); a }),
                4 => (format!("a[{i}] = {j}.0;"), { a[i] = j as f32; a }),
                5 => (format!("a[{i}] += U.y;"), { a[i] += 1.5; a }),
                _ => ("bump();".into(), { b[1] += 1.0; b }),
            };
            code += &statement;
            wanted.push(reported);
        }
        let trace = trace(&toy(&code));
        let numbers = |(.., value): (_, _, &[Number])| Vec::from_iter(value.iter().map(|number| number.as_f32()));
        prop_assert_eq!(Vec::from_iter(trace.assignments().map(numbers)), wanted);
    }
}
