//! Extracts code and formulas from a web page, without the markup that syntax highlighters and typesetters add.

use htmd::node::Node;

use crate::publish::prose;

const LINE_ELEMENTS: [&str; 15] =
    ["div", "p", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "section", "header", "figure"];
const HIDDEN_ELEMENTS: [&str; 8] = ["head", "script", "style", "button", "nav", "footer", "noscript", "textarea"];
/// The classes of editors, and of tables that hold a listing beside its line numbers.
const LISTING_CLASSES: [&str; 9] = [
    "CodeMirror",
    "cm-editor",
    "ace_editor",
    "highlighttable",
    "rouge-table",
    "lntable",
    "js-file-line-container",
    "hljs-ln",
    "crayon-table",
];
/// The classes of line numbers and the like.
const MARGIN_CLASSES: [&str; 14] = [
    "lineno",
    "linenos",
    "linenodiv",
    "ln",
    "lnt",
    "line-numbers-rows",
    "line-number",
    "linenumber",
    "blob-num",
    "hljs-ln-numbers",
    "crayon-nums",
    "CodeMirror-measure",
    "CodeMirror-cursors",
    "react-syntax-highlighter-line-number",
];

pub fn has_class(node: &Node, is_wanted: impl Fn(&str) -> bool) -> bool {
    node.attr("class").is_some_and(|classes| classes.split_whitespace().any(is_wanted))
}

pub fn is_listing(node: &Node) -> bool {
    let is_break =
        |inner: &Node| inner.tag_name() == Some("br") || inner.text().is_some_and(|text| text.contains(";\n"));
    match node.tag_name() {
        Some("pre") => true,
        Some("textarea") => text_of(node).contains(';'),
        Some("code") => node.find(is_break).is_some(),
        Some("div" | "table") => has_class(node, |class| LISTING_CLASSES.contains(&class)),
        _ => false,
    }
}

/// The text as it is shown, line by line.
pub fn text_of(root: &Node) -> String {
    let is_margin =
        |class: &str| MARGIN_CLASSES.contains(&class) || class.ends_with("gutter") || class.ends_with("gutters");
    let (mut text, mut work) = (String::new(), vec![Some(root.clone())]);
    // Whether an element has just ended a line, so that a line break after it in the source means nothing more.
    let mut has_ended = false;
    while let Some(next) = work.pop() {
        // `None` on the stack marks the end of a block element, which ends a line.
        let Some(node) = next else {
            text.extend((!has_ended && !text.ends_with('\n')).then_some('\n'));
            has_ended = true;
            continue;
        };
        let tag = node.tag_name().unwrap_or_default();
        if node != *root && (HIDDEN_ELEMENTS.contains(&tag) || (tag != "pre" && has_class(&node, is_margin))) {
            continue;
        }
        if let Some(words) = node.text().filter(|words| !has_ended || !words.contains('\n') || !words.trim().is_empty())
        {
            text += words.strip_prefix('\n').filter(|_| has_ended).unwrap_or(&words);
            has_ended = false;
        } else if tag == "br" {
            text.push('\n');
            has_ended = true;
        }
        work.extend(LINE_ELEMENTS.contains(&tag).then_some(None));
        work.extend(std::iter::successors(node.last_child(), Node::prev_sibling).map(Some));
    }
    text.replace('\u{A0}', " ").replace('\u{200B}', "")
}

/// Without the indentation that all of its lines share.
pub fn outdented(code: &str) -> String {
    let lines = || prose::trimmed(code).lines();
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    lines().flat_map(|line| [line[shared.min(indentation(line))..].trim_end(), "\n"]).collect()
}

pub fn fenced(listing: &Node) -> String {
    let named = |node: Node| {
        let classes = node.attr("class").map(|classes| classes.to_string()).unwrap_or_default();
        let by_class = classes.split_whitespace().find_map(|class| {
            ["language-", "lang-", "highlight-source-"].iter().find_map(|start| class.strip_prefix(start))
        });
        by_class.map(str::to_owned).or(node.attr("data-lang").map(|language| language.to_string()))
    };
    let around = std::iter::successors(Some(listing.clone()), Node::parent).take(4);
    let language = listing.find(|node| node.tag_name() == Some("code")).into_iter().chain(around).find_map(named);
    let language = language.unwrap_or_default().replace(|c: char| !c.is_alphanumeric(), " ");
    // Sites label GLSL as whatever their highlighter knows, and a diff must not hide behind such a label.
    let is_vague = ["plaintext", "plain", "none", "clike", "txt", "fallback"].contains(&&*language);
    prose::fenced(if is_vague { "" } else { language.trim() }, &outdented(&unnumbered(text_of(listing))))
}

/// Removes line numbers that are part of the text, where no class marks them.
fn unnumbered(code: String) -> String {
    let lines = prose::trimmed(&code).lines().zip(1_usize..);
    let bare: Option<Vec<_>> =
        lines.map(|(line, number)| line.trim_start().strip_prefix(&number.to_string())).collect();
    bare.filter(|lines| lines.len() > 2).map(|lines| lines.join("\n")).unwrap_or(code)
}

/// A formula between dollar signs, if the element is one whose TeX is in the page.
pub fn formula(node: &Node) -> Option<String> {
    let kind = node.attr("type").map(|kind| kind.to_string()).unwrap_or_default();
    let (tex, is_display) = if node.tag_name() == Some("script") && kind.starts_with("math/tex") {
        (text_of(node), kind.contains("display"))
    } else if node.tag_name() == Some("math") || has_class(node, |class| matches!(class, "katex" | "mwe-math-element"))
    {
        let is_tex = |node: &Node| node.attr("encoding").is_some_and(|encoding| encoding.contains("tex"));
        let is_block = |node: &Node| node.attr("display").is_some_and(|display| display == "block");
        (text_of(&node.find(is_tex)?), node.find(is_block).is_some())
    } else {
        return None;
    };
    let signs = if is_display { "$$" } else { "$" };
    Some(format!("{signs}{}{signs}", Vec::from_iter(tex.split_whitespace()).join(" ")))
}
