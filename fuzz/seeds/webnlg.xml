<benchmark><entry size="1"><mtriple>Blue_Door | near | "quay"</mtriple><lex lang="en">By the quay.</lex></entry></benchmark>
