//! A page of headings, paragraphs and tables, in Markdown or HTML. All that it is given stays text.

use backtrail_io::text::escape::{markdown, markup};

const STYLE: &str = "body{font-family:sans-serif;max-width:60em;margin:2em auto;padding:0 1em;line-height:1.4;\
                     overflow-wrap:anywhere}table{border-collapse:collapse}td,th{border:1px solid #bbb;\
                     padding:.2em .6em;text-align:left}";

enum Block {
    Heading(String),
    Paragraph(String),
    /// The first row has the headings.
    Table(Vec<Vec<String>>),
}

pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

impl Page {
    pub fn new(title: String) -> Self {
        Self { title, blocks: Vec::new() }
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub fn table<const COLUMNS: usize>(&mut self, headings: [&str; COLUMNS], rows: Vec<[String; COLUMNS]>) {
        let rows = [headings.map(str::to_owned)].into_iter().chain(rows);
        self.blocks.push(Block::Table(rows.map(Vec::from).collect()));
    }

    pub fn to_markdown(&self) -> String {
        let row = |cells: &Vec<String>| {
            String::from_iter(cells.iter().map(|cell| format!("| {} ", markdown(cell)))) + "|\n"
        };
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Heading(text) => format!("\n## {}\n", markdown(text)),
            Block::Paragraph(text) => format!("\n{}\n", markdown(text)),
            Block::Table(rows) => {
                format!(
                    "\n{}|{}\n{}",
                    row(&rows[0]),
                    " --- |".repeat(rows[0].len()),
                    String::from_iter(rows[1..].iter().map(row))
                )
            }
        });
        format!("# {}\n{}", markdown(&self.title), String::from_iter(blocks))
    }

    pub fn to_html(&self) -> String {
        let element = |tag: &str, text: &str| format!("<{tag}>{}</{tag}>", markup(text));
        let row = |(number, cells): (usize, &Vec<String>)| {
            let tag = if number == 0 { "th" } else { "td" };
            format!("<tr>{}</tr>\n", String::from_iter(cells.iter().map(|cell| element(tag, cell))))
        };
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Heading(text) => element("h2", text) + "\n",
            Block::Paragraph(text) => element("p", text) + "\n",
            Block::Table(rows) => {
                format!("<table>\n{}</table>\n", String::from_iter(rows.iter().enumerate().map(row)))
            }
        });
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{}\n<style>{STYLE}</style>\n{}\n{}</html>\n",
            element("title", &self.title),
            element("h1", &self.title),
            String::from_iter(blocks)
        )
    }
}
