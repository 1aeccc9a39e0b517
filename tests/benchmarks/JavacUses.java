import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

/** Prints what javac finds in one JDK module's source: the types that are named, and whose constants are read. */
public class JavacUses {
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<Path> sources = Files.walk(folder)
                .filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java"))
                .toList();
        var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
        var options = List.of("--patch-module", folder.getFileName() + "=" + folder, "-proc:none", "-nowarn");
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, options, null, files);
        var units = task.parse();
        task.analyze();
        Trees trees = Trees.instance(task);
        Set<String> lines = new TreeSet<>();
        for (CompilationUnitTree unit : units) {
            Path source = folder.relativize(Path.of(unit.getSourceFile().toUri()));
            new TreePathScanner<Void, Void>() {
                @Override
                public Void visitImport(ImportTree tree, Void nothing) {
                    return null;
                }

                @Override
                public Void visitIdentifier(IdentifierTree tree, Void nothing) {
                    note(tree);
                    return null;
                }

                @Override
                public Void visitMemberSelect(MemberSelectTree tree, Void nothing) {
                    note(tree);
                    return super.visitMemberSelect(tree, nothing);
                }

                private void note(Tree tree) {
                    Element element = trees.getElement(getCurrentPath());
                    // The compiler adds trees of its own, such as the types of a lambda's parameters.
                    boolean isWritten = trees.getSourcePositions().getEndPosition(unit, tree) > 0;
                    if (element instanceof TypeElement && isWritten) {
                        add("named", element);
                    } else if (element instanceof VariableElement field
                            && field.getKind().isField()
                            && field.getConstantValue() != null) {
                        add("constant", field.getEnclosingElement());
                    }
                }

                private void add(String kind, Element type) {
                    lines.add(kind + "\t" + source + "\t" + task.getElements().getBinaryName((TypeElement) type));
                }
            }.scan(unit, null);
        }
        for (CompilationUnitTree unit : units) {
            for (Tree declaration : unit.getTypeDecls()) {
                if (declaration instanceof ClassTree type) {
                    Path source = folder.relativize(Path.of(unit.getSourceFile().toUri()));
                    lines.add("declares\t" + source + "\t" + unit.getPackageName() + "." + type.getSimpleName());
                }
            }
        }
        lines.forEach(System.out::println);
    }
}
