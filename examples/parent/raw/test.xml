<?xml version="1.0" encoding="utf-8"?>
<benchmark>
  <entries>
    <entry category="Lighthouse" eid="Id1" size="2">
      <modifiedtripleset>
        <mtriple>Kestrel_Light | location | Île_Verte</mtriple>
        <mtriple>Kestrel_Light | built | "1891"</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">Built in 1891, Kestrel Light stands on Île Verte.</lex>
      <lex lid="Id2">Kestrel Light is a lighthouse on Île Verte that was built in 1891.</lex>
    </entry>
    <entry category="Lighthouse" eid="Id2" size="2">
      <modifiedtripleset>
        <mtriple>Gannet_Point | height | 31.5</mtriple>
        <mtriple>Gannet_Point | keeper | Harbour_Trust</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">Gannet Point is 31.5 metres tall, and is kept by the Harbour Trust.</lex>
      <lex lid="Id2">The Harbour Trust keeps Gannet Point, which is 31.5 metres tall.</lex>
    </entry>
    <entry category="Pub" eid="Id3" size="1">
      <modifiedtripleset>
        <mtriple>Harbour_Arms | town | Port_Aster</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">The Harbour Arms is a pub in Port Aster.</lex>
      <lex lid="Id2">Port Aster has a pub, the Harbour Arms.</lex>
    </entry>
    <entry category="Pub" eid="Id4" size="3">
      <modifiedtripleset>
        <mtriple>Blue_Door | town | Mora_Quay</mtriple>
        <mtriple>Blue_Door | opened | "1964"</mtriple>
        <mtriple>Mora_Quay | line | Coast_Line</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">The Blue Door opened in 1964 in Mora Quay, which is on the Coast Line.</lex>
      <lex lid="Id2">Mora Quay, on the Coast Line, is home to the Blue Door, which opened in 1964.</lex>
    </entry>
    <entry category="Ferry" eid="Id5" size="2">
      <modifiedtripleset>
        <mtriple>Tern_II | route | Port_Aster</mtriple>
        <mtriple>Tern_II | passengers | "240"</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">The Tern II carries 240 passengers to Port Aster.</lex>
    </entry>
    <entry category="Ferry" eid="Id6" size="1">
      <modifiedtripleset>
        <mtriple>Petrel | builder | North_Yard</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">The Petrel was built by North Yard.</lex>
      <lex lid="Id2">North Yard built the Petrel.</lex>
    </entry>
  </entries>
</benchmark>
