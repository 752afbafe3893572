//! The code's layers import only those before them, and the window and the study have no import cycles.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// A module's path from the crate's root.
type Module = Vec<String>;

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn read_modules(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let inner = [module, std::slice::from_ref(&name)].concat();
        if path.is_dir() {
            read_modules(&path, &inner, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") && name != "main" {
            let own = if name == "mod" || name == "lib" { module.to_vec() } else { inner };
            found.insert(own, fs::read_to_string(path).unwrap());
        }
    }
}

/// Every path of a file's `use` items, with the braces multiplied out.
fn use_paths(text: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    for (start, _) in text.match_indices("\nuse ").chain(text.match_indices("\npub use ")) {
        let tree = text[start..].split_once("use ").unwrap().1.split_once(';').unwrap().0;
        let mut prefixes = vec![Module::new()];
        for piece in tree.split_inclusive(['{', '}', ',']) {
            let names =
                piece.trim_end_matches(['{', '}', ',']).split("::").filter_map(|name| name.split_whitespace().next());
            let names = Vec::from_iter(names.map(String::from));
            let path = [prefixes.last().unwrap(), &names[..]].concat();
            if piece.ends_with('{') {
                prefixes.push(path);
            } else if !names.is_empty() {
                paths.push(path);
            }
            if piece.ends_with('}') {
                prefixes.pop();
            }
        }
    }
    paths
}

/// For each child of `parent`, the other children that it imports. The parent's own file counts as the child `mod`.
fn imports_within(parent: &[String], modules: &BTreeMap<Module, String>) -> BTreeMap<String, BTreeSet<String>> {
    let child = |path: &[String]| {
        let name = path.strip_prefix(parent)?.first().filter(|_| modules.contains_key(&path[..=parent.len()]));
        Some(name.map_or("mod".into(), String::clone))
    };
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, text) in modules {
        let Some(from) = child(module) else { continue };
        for path in use_paths(text) {
            let ups = path.iter().take_while(|name| *name == "super").count();
            let whole = match &*path[0] {
                "crate" => path[1..].to_vec(),
                _ => [&module[..module.len() - ups], &path[ups..]].concat(),
            };
            imports.entry(from.clone()).or_default().extend(child(&whole).filter(|to| *to != from));
        }
    }
    imports
}

fn all_modules() -> BTreeMap<Module, String> {
    let mut modules = BTreeMap::new();
    read_modules(&source_folder(), &[], &mut modules);
    modules
}

#[test]
fn each_layer_imports_only_those_declared_before_it() {
    let modules = all_modules();
    for parent in [vec![], vec!["ui".to_owned()]] {
        let declared = modules[&parent].lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
        let layers = Vec::from_iter(declared.map(|name| name.trim_end_matches(';')));
        let imports = imports_within(&parent, &modules);
        assert!(imports.values().any(|used| used.len() > 3), "the imports were not read");
        for (index, layer) in layers.iter().enumerate() {
            for used in imports.get(*layer).into_iter().flatten() {
                assert!(layers[..index].contains(&&**used), "{parent:?}: `{layer}` imports `{used}`, a later layer");
            }
        }
    }
}

#[test]
fn the_window_and_the_study_have_no_import_cycles() {
    let modules = all_modules();
    for parent in modules.keys().filter(|module| module.first().is_some_and(|layer| layer == "ui" || layer == "study"))
    {
        // Modules that import none of the rest are removed. Whatever stays is in a cycle, or imports one.
        let mut rest = imports_within(parent, &modules);
        while let Some(leaf) = rest.keys().find(|name| rest[*name].iter().all(|used| !rest.contains_key(used))).cloned()
        {
            rest.remove(&leaf);
        }
        assert!(rest.is_empty(), "an import cycle in {}: {rest:?}", parent.join("::"));
    }
}
