import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.CSVLoader;

/** Answers each line "file", "file TAB k" or "file TAB classifier TAB each row's fold" with the seconds that the work took, and its score. */
public class WekaTimer {
    public static void main(String[] arguments) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] request = line.split("\t");
            long start = System.nanoTime();
            Instances data = read(request[0]);
            double score = 0;
            if (request.length == 2) {
                start = System.nanoTime();
                var means = new weka.clusterers.SimpleKMeans();
                means.setNumClusters(Integer.parseInt(request[1]));
                means.buildClusterer(data);
                score = means.getSquaredError();
            } else if (request.length == 3) {
                start = System.nanoTime();
                score = balancedAccuracy(data, Utils.splitOptions(request[1]), request[2]);
            }
            System.out.println((System.nanoTime() - start) / 1e9 + " " + score);
        }
    }

    static Instances read(String path) throws Exception {
        if (path.endsWith(".csv")) {
            var loader = new CSVLoader();
            loader.setSource(new java.io.File(path));
            return loader.getDataSet();
        }
        try (var text = new BufferedReader(new FileReader(path))) {
            return new Instances(text);
        }
    }

    static double balancedAccuracy(Instances data, String[] words, String folds) throws Exception {
        data.setClassIndex(data.numAttributes() - 1);
        Classifier model = AbstractClassifier.forName(words[0], Arrays.copyOfRange(words, 1, words.length));
        var evaluation = new Evaluation(data);
        for (char fold = '0'; fold <= '9'; fold++) {
            Instances train = new Instances(data, 0), test = new Instances(data, 0);
            for (int row = 0; row < data.size(); row++) {
                (folds.charAt(row) == fold ? test : train).add(data.get(row));
            }
            Classifier fitted = AbstractClassifier.makeCopy(model);
            fitted.buildClassifier(train);
            evaluation.evaluateModel(fitted, test);
        }
        double sum = 0;
        int present = 0;
        for (int label = 0; label < data.numClasses(); label++) {
            if (Utils.sum(evaluation.confusionMatrix()[label]) > 0) {
                sum += evaluation.recall(label);
                present++;
            }
        }
        return sum / present;
    }
}
