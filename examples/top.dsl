/ Spin a four-sided top, and see that it is fair /

/ A dreidel's letters begin the words of "a great miracle happened there" or, in Israel, "here" /
tops set {"abroad": ["נ", "ג", "ה", "ש"], ...
  "israel": ["נ", "ג", "ה", "פ"], ...
  "teetotum": ["nothing", "take half", "take all", "put one"]}

/ A quote is not evaluated until it is mentioned, so every mention is a new spin /
top set quote(choose(tops after "teetotum"))
top; top

/ n # e evaluates e again for each element /
4 # top

/ Each side comes up about a quarter of the time /
200000 # top |> freq |> round
