// Times one task in Lucene 8, in one thread, and prints its seconds:
// Lucene.java index|load|search FOLDER INDEX. See search_peers.py.

import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.FSDirectory;

public class Lucene {
    static Analyzer analyzer;

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[1]), index = Path.of(args[2]);
        analyzer = CustomAnalyzer.builder(folder).withTokenizer("standard").addTokenFilter("lowercase")
            .addTokenFilter("stop", "words", "stop.txt").addTokenFilter("snowballPorter").build();
        long start;
        if (args[0].equals("index")) {
            List<String> texts = Files.readAllLines(folder.resolve("texts.txt"));
            start = System.nanoTime();
            index(texts, index);
        } else if (args[0].equals("load")) {
            start = System.nanoTime();
            DirectoryReader.open(FSDirectory.open(index));
        } else {
            IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(FSDirectory.open(index)));
            int k = Integer.parseInt(Files.readString(folder.resolve("k.txt")));
            List<String> queries = Files.readAllLines(folder.resolve("queries.txt"));
            // Two seconds of other queries of the same length let the compiler work.
            int length = queries.get(0).length();
            Iterator<String> others = Files.lines(folder.resolve("texts.txt")).iterator();
            for (long end = System.nanoTime() + 2_000_000_000L; System.nanoTime() < end && others.hasNext();) {
                String other = others.next();
                search(searcher, other.substring(0, Math.min(length, other.length())), k);
            }
            start = System.nanoTime();
            for (String query : queries) {
                search(searcher, query, k);
            }
        }
        System.out.println((System.nanoTime() - start) / 1e9);
    }

    // Like a Collection, it keeps IDs, tags and counts, and no texts or positions.
    static void index(List<String> texts, Path index) throws Exception {
        FieldType counts = new FieldType();
        counts.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
        IndexWriterConfig config = new IndexWriterConfig(analyzer).setOpenMode(IndexWriterConfig.OpenMode.CREATE)
            .setRAMBufferSizeMB(256).setMergeScheduler(new SerialMergeScheduler());
        try (IndexWriter writer = new IndexWriter(FSDirectory.open(index), config)) {
            for (int i = 0; i < texts.size(); i++) {
                writer.addDocument(List.of(new StringField("id", Integer.toString(i), Field.Store.YES),
                    new StringField("tag", "tenant:" + i % 1000, Field.Store.NO), new Field("text", texts.get(i), counts)));
            }
        }
    }

    static void search(IndexSearcher searcher, String text, int k) throws Exception {
        BooleanQuery.Builder query = new BooleanQuery.Builder();
        try (TokenStream tokens = analyzer.tokenStream("text", text)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            for (tokens.reset(); tokens.incrementToken();) {
                query.add(new TermQuery(new Term("text", term.toString())), BooleanClause.Occur.SHOULD);
            }
            tokens.end();
        }
        searcher.search(query.build(), k);
    }
}
