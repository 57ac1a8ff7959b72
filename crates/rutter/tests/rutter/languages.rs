//! Which language a file is in, and code inside other files.

use expect_test::expect;

use crate::support::Project;

#[test]
fn a_file_is_read_by_its_text_the_settings_or_its_attributes_and_keeps_its_lines() {
    let notebook = r#"{"cells": [{"cell_type": "code", "source": [
        "%matplotlib inline\n",
        "def clean(): pass"
    ]}]}"#;
    let project = Project::new(&[
        (".gitattributes", "*.job linguist-language=Python\n"),
        ("rutter.toml", "index.extensions = { \".blade.php\" = \"html\" }\n"),
        ("app/Cart.vue", "<template>\n  <b/>\n</template>\n<script setup lang=\"ts\">\nfunction pay() {}\n</script>\n"),
        ("app/cart.blade.php", "<p>{{ $total }}</p>\n<script>function show() {}</script>\n"),
        ("app/clean.ipynb", notebook),
        ("app/nightly.job", "def run(): pass\n"),
        ("app/rules.pl", "paid(X) :- cart(X).\n"),
        ("app/till.h", "@interface Till\n@end\n"),
        ("app/total.m", "function y = total(x)\nend\n"),
    ]);
    expect![[r#"
        root: /project
        app/ (7 files, 7 symbols)
        Cart.vue [pay 5]
        cart.blade.php [show 2]
        clean.ipynb [clean 3]
        nightly.job [run 1]
        rules.pl [paid 1]
        till.h [Till 1-2]
        total.m [total 1-2]
    "#]]
    .assert_eq(&project.run(&["tree", "app"]));
}
