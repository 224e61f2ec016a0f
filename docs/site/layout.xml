<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title=""/>
    <tab type="pages" visible="yes" title=""/>
    <tab type="usergroup" visible="yes" title="Reference" url="@ref gpulearn">
      <tab type="filelist" visible="yes" title="Headers" intro="Each header opens with the plain CUDA that it wraps."/>
      <tab type="classlist" visible="yes" title="Types" intro="The library's classes and structs."/>
    </tab>
  </navindex>
  <file>
    <detaileddescription title="The idea"/>
    <memberdecl>
      <classes visible="yes" title="Types"/>
      <typedefs title="Aliases"/>
      <functions title=""/>
      <variables title="Constants"/>
    </memberdecl>
  </file>
  <class>
    <includes visible="yes"/>
    <detaileddescription title="Description"/>
    <memberdecl>
      <nestedclasses visible="yes" title="Types"/>
      <publictypes title="Aliases"/>
      <publicmethods title="Functions"/>
      <publicstaticmethods title="Static functions"/>
      <publicattributes title="Fields"/>
    </memberdecl>
    <memberdef>
      <typedefs title="Aliases in detail"/>
      <constructors title="Constructors in detail"/>
      <functions title="Functions in detail"/>
      <variables title="Fields in detail"/>
    </memberdef>
  </class>
</doxygenlayout>
