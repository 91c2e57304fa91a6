"""The keys by which verdicts name senses. People read and type them in verdicts.tsv.

| key | names |
|---|---|
| `id: 4f0c` | the sense with this identifier in a lexicon |
| `noun: house; home` | a lexicon's sense, by its part of speech and glosses. Equal ones end in ` #2`, ` #3` |
| `the edge of a river` | the sense that an input defines so |
| `like: rive` | the sense, found by lexweave, that holds this translation |
| `new: of a river` | a sense that a person has made, with this cue |
"""

IDENTIFIED, LIKE, NEW = "id: ", "like: ", "new: "
