//! Every dialect draws what a browser draws.

use shaderstep::files;

use crate::support::{agreement, case, draw, read_png, toy};

#[test]
fn every_case_matches_the_picture_that_webgl_draws() {
    let shaders: Vec<_> = std::fs::read_dir(case("draw")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let shaders: Vec<_> = shaders.iter().filter(|path| files::extension(path) == "frag").collect();
    assert!(shaders.len() >= 27);
    for path in shaders {
        let drawn = draw(files::read(path).unwrap().text(), [192, 108], 1.5);
        let share = agreement(&drawn, &read_png(&path.with_extension("png")));
        assert!(share >= 0.99, "{}: only {share} of the pixels agree", path.display());
    }
}

/// Holds each of `CASES`, statements that set `ok` from the pixel's column `x` (0 to 7), to be true in every column.
#[track_caller]
fn assert_holds(cases: &[&str]) {
    for case in cases {
        let (above, statements) = case.split_once("---").unwrap_or(("", case));
        let text =
            toy(&format!("{above}\n---\nint x = int(U.x); float f = float(x); bool ok;\n{statements}\nO = vec4(ok);"));
        assert_eq!(draw(&text, [8, 1], 0.0).pixels, [[255; 3]; 8], "{case}");
    }
}

#[test]
fn variables_are_zero_until_set_in_every_pass() {
    assert_holds(&[
        "float g; mat2 m;--- vec3 v; int a[2]; ok = g + m[1].y + v.z + O.r == 0.0 && a[x & 1] == 0;",
        "int n; for (int i = 0; i < 3; i++) { int fresh; fresh += x; n += fresh; } ok = n == 3 * x;",
        "int n; for (int i = 0; i < 3; i++) { int kept; for (int j = 0; j < 2; j++) n += ++kept; } ok = n == 9;",
        "int n; for (int i; i < 3; i++) for (int j; j < 2; j++) n++; ok = n == 6;",
        "int n, i; do { ivec2 v; v.y++; n += v.y; } while (++i < 3); ok = n == 3;",
        "void add(out int a) { a++; }--- int n, a; for (int i = 0; i < 3; i++) { add(a); n += a; } ok = n == 3;",
        "int count() { int c; return ++c; }--- ok = count() + count() == 2;",
    ]);
}

#[test]
fn a_switch_falls_through_in_the_order_of_the_text() {
    assert_holds(&[
        "int n; switch (x) { case 4: n += 1; default: n += 10; case 0: n += 100; break; case 1: case 2: n = 7; }
         ok = n == int[](100, 7, 7, 110, 111, 110, 110, 110)[x];",
        "int n; for (int i = 0; i < 3; i++) { switch (i + x) { case 0: continue; case 1: default: if (i == 1) break; n++; } n += 10; }
         ok = n == (x == 0 ? 21 : 32);",
        "int pick(uint a) { switch (a) { case 0u: return 1; case 1u: switch (a) { case 1u: return 2; } } return 3; }
         --- ok = pick(uint(x)) == min(x + 1, 3);",
    ]);
}

#[test]
fn a_long_chain_of_else_if_takes_its_one_branch() {
    let chain =
        |action: &str| (0..120).map(|n| format!("if (k == {n} && k < 900) {action} {n}; else ")).collect::<String>();
    assert_holds(&[
        &format!("int n; for (int k = x; k < 160; k += 40) {{ {} n += 1000; }} ok = n == 3 * x + 1120;", chain("n +=")),
        &format!("int pick(int k) {{ {} return -1; }}--- ok = pick(20 * x) == (x < 6 ? 20 * x : -1);", chain("return")),
    ]);
}

#[test]
fn an_index_out_of_range_takes_the_nearest_element() {
    let table: Vec<_> = (0..40).map(|i| i.to_string()).collect();
    assert_holds(&[
        "vec4 v = vec4(0, 1, 2, 3); ok = v[x - 2] == clamp(f - 2.0, 0.0, 3.0) && (v + f)[x - 2] == v[x - 2] + f;",
        "struct S { int n; mat2 m[2]; };--- S s; s.m[1][1].y = 1.0; ok = s.m[x][uint(x)][x] == sign(f);",
        "int a[3] = int[](1, 2, 4), n; for (int i = 0; i < 3 + x; i++) n += a[i]; ok = n == 7 + 4 * x;",
        "int a[3] = int[](1, 2, 4), n; for (int i = 2; i >= -x; i--) n += a[i]; ok = n == 7 + x;",
        "int a[3]; a[x - 2] = 1; ok = a[clamp(x - 2, 0, 2)] == 1;",
        &format!("const int A[] = int[]({});--- ok = A[10 * x - 20] == clamp(10 * x - 20, 0, 39);", table.join(", ")),
    ]);
}

#[test]
fn a_loops_update_runs_once_a_pass() {
    assert_holds(&[
        "O = vec4(0.0); for (float t = f; t > 0.0; O += 1.0) t -= 1.0; ok = O == vec4(f);",
        "vec2 v; for (int i = 0; i < x; i++, v += i > 2 && x > 0 ? 2.0 : 1.0) if (i == 1) continue;
         ok = v.y == f + max(f - 2.0, 0.0);",
    ]);
}

#[test]
fn arithmetic_that_naga_reads_differently_keeps_its_meaning() {
    assert_holds(&[
        "int big = 2000000000 + x; ok = big % 1000 == x && ivec2(big, x) % 7 == ivec2((5 + x) % 7, x % 7);",
        "if (x > 9) x = x / 0 + x % 0; ok = x < 8;",
        "float nan = sqrt(-1.0 - f); ok = nan != f && isinf(f + 1.0 / 0.0);",
        "mat2x3 m = outerProduct(vec3(1, 2, f), vec2(3, 4)); ok = m[1] == vec3(4, 8, 4.0 * f);",
        "mat4 m = mat4(2, f, 1, 0, 1, 9, 2, 3, 0, 1, 5, 1, 1, 2, 0, 7); vec4 v = vec4(1, 2, 3, 4);
         ok = distance(inverse(m) * m * v, v) + distance(inverse(mat3(m)) * mat3(m) * v.xyz, v.xyz)
            + distance(inverse(mat2(m)) * mat2(m) * v.xy, v.xy) < 1e-4;",
        "const mat2 A = mat2(2, 0, 1, 4), B = inverse(A); const float D = 2.0 * determinant(B);
         --- const uint ONE = floatBitsToUint(1.0); ok = D == 0.25 && ONE == 0x3f800000u;",
        "ok = reflect(f, 1.0) == -f && gl_DepthRange.far == 1.0;",
        "#define END);\n#define LESS-1.0\n--- ok = (f LESS < f END",
        "#define CALL(name, last) name(f last)\n--- ok = CALL(abs,) == f;",
    ]);
}

#[test]
fn a_macros_argument_may_be_empty_wherever_it_is_passed() {
    let one = "#define ADD(x) (x + 1.0)\n#define NONE\n";
    let cases = [
        "#define TWICE(x) (ADD(x) * 2.0)\n--- ok = TWICE() == 2.0 && TWICE(NONE) == 2.0 && TWICE(f) == 2.0 * f + 2.0;",
        "#define A(x) ADD(x)\n#define B(x, y) A(x y)\n--- ok = B(,) == 1.0 && B(-, f) == 1.0 - f && ADD(ADD()) == 2.0;",
        "#define SUM(a, b, c) (ADD(a) + ADD(b) + ADD(c))\n--- ok = SUM(,,) == 3.0 && SUM(f,,) == SUM(, f,);",
        "#define PLUS ADD\n#define ONE PLUS( /* none */ )\n--- ok = PLUS() == 1.0 && ONE == 1.0;",
        "#define CALL(m, x) m(x)\n#define BARE(m) m()\n--- ok = CALL(ADD,) == 1.0 && BARE(ADD) == 1.0;",
        "#define TWO() 2.0\n#define BARE(m) m()\n#define PASS(x) TWO(x)\n--- ok = BARE(TWO) == PASS() && ADD() == 1.0;",
        "#define INT(x) (x + 1)\n#if INT() == 1\n#define YES true\n#endif\n--- ok = YES;",
    ];
    assert_holds(&cases.map(|case| format!("{one}{case}")).each_ref().map(String::as_str));
    let continued = format!("{one}#define WHITE(x) \\\n vec4(ADD(x))\nvoid main() {{ gl_FragColor = WHITE(); }}");
    assert_eq!(draw(&continued, [1, 1], 0.0).pixels, [[255; 3]]);
}

#[test]
fn large_arrays_are_read_and_written_like_small_ones() {
    let items: Vec<_> = (0..12).map(|i| format!("Item(vec2({i}, 0.5), -{i}, {})", i % 2 == 0)).collect();
    let head =
        format!("struct Item {{ vec2 at; int id; bool even; }}; const Item A[12] = Item[]({});", items.join(", "));
    let cases = [
        "--- Item it = A[x]; ok = it.at == vec2(f, 0.5) && it.id == -x && it.even == (x % 2 == 0) && A[x + 1].at[x & 1] > 0.0;",
        "Item B[12] = A; int last(Item all[12]) { return all[11].id; }--- ok = B[x].id == -x && last(B) == -11;",
        "Item B[12] = A; void change() { B[3].id = 9; }--- change(); ok = B[x].id == (x == 3 ? 9 : -x);",
        "--- Item B[12]; if (x > 3) B = A; ok = B[x].id == (x > 3 ? -x : 0);",
    ];
    assert_holds(&cases.map(|case| format!("{head}{case}")).each_ref().map(String::as_str));
}

#[test]
fn the_dialect_is_read_from_the_code_that_counts() {
    for text in [
        "// mainImage, #version 300 es\nvoid main() { gl_FragColor = vec4(1.0); }",
        "#if 0\nvoid main() {}\n#endif\nvoid mainImage(out vec4 O, vec2 U) { O = vec4(1u); }",
        "#if 0\nout vec4 o;\n#endif\nvoid main() { gl_FragColor = vec4(1.0); }",
        "float common(float x) { return x; }\nvoid main() { float filter = 1.0; gl_FragColor = vec4(common(filter)); }",
        "void mainImage(out vec4 O, vec2 U) { float shared = 1.0; O = vec4(shared); }",
        "#define mainImage(O, U) O = vec4(1u)",
        "#define ONE iResolution.x\n#define mainImage(O, U) O += ONE + iTime;",
        "#define START void main()\nvoid mainImage(out vec4 O) { O = vec4(1.0); }\nSTART { mainImage(gl_FragColor); }",
        "\n\n#version 300 es\nvoid main() { fragColor = vec4(3 % 2); }",
        "#version 330 core\nin vec2 uv;\nlayout(location = 0) out vec4 c;\nuniform float k = 1;\nvoid main() { float one = 1; c = vec4(ceil(uv), one * k, 0); }",
        "#version 120\nvoid main() { gl_FragData[0] = vec4(1); }",
    ] {
        assert_eq!(draw(text, [1, 1], 0.0).pixels, [[255; 3]], "{text}");
    }
}

#[test]
fn pasted_text_draws_what_its_clean_form_draws() {
    let body = "#define RAMP(p) \\\n  vec4(p.x, 0.2, 0.0, 1.0) // a ramp\nvoid main() {\n  OUT = RAMP(vUv);\n}\n";
    for clean in [body.replace("OUT", "gl_FragColor"), format!("#version 300 es\n{}", body.replace("OUT", "fragColor"))]
    {
        for text in [
            format!("\u{FEFF}{clean}"),
            clean.replace('\n', "\r\n"),
            clean.replace(' ', "\u{A0}"),
            clean.replace(", ", ",\u{200B}\u{2009}\t"),
        ] {
            assert_eq!(draw(&text, [2, 1], 0.0).pixels, [[64, 51, 0], [191, 51, 0]], "{text:?}");
        }
    }
}
