"""For instructors: hand-outs, grading and slides. It needs the extra ``instructor``."""
